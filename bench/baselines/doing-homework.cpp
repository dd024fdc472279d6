// HDU 1074. DP over the sets of finished jobs, from the full set down, so that taking the first of
// the best next jobs gives the first order. The jobs come sorted by name.
#include <algorithm>
#include <climits>
#include <cstdint>
#include <string>

#include "io.h"

constexpr int MAX_JOBS = 15, SETS = 1 << MAX_JOBS;

std::string name[MAX_JOBS];
int due[MAX_JOBS], days[MAX_JOBS];
int days_spent[SETS], lateness_to_come[SETS];
uint8_t next_job[SETS];

void plan(int all) {
    for (int done = 1; done <= all; ++done)
        days_spent[done] = days_spent[done & (done - 1)] + days[__builtin_ctz(done)];
    lateness_to_come[all] = 0;
    for (int done = all; done--;) {
        int least = INT_MAX, best_job = 0;
        for (int left = all ^ done; left; left &= left - 1) {
            const int job = __builtin_ctz(left);
            const int late = std::max(0, days_spent[done] + days[job] - due[job]);
            const int total = late + lateness_to_come[done | 1 << job];
            if (total < least) least = total, best_job = job;
        }
        lateness_to_come[done] = least;
        next_job[done] = static_cast<uint8_t>(best_job);
    }
}

int main() {
    for (int cases = in.number(); cases--;) {
        const int jobs = in.number(), all = (1 << jobs) - 1;
        for (int job = 0; job < jobs; ++job)
            name[job] = in.word(), due[job] = in.number(), days[job] = in.number();
        plan(all);
        out << lateness_to_come[0] << "\n";
        for (int done = 0; done != all; done |= 1 << next_job[done])
            out << name[next_job[done]].c_str() << "\n";
    }
}
