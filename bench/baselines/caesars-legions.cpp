// Codeforces 118D. DP over how many of each kind stand in line and the length of the last run.
#include <algorithm>

#include "io.h"

constexpr int MAX_MEN = 100, MAX_RUN = 10;
constexpr unsigned MODULUS = 100'000'000;

// By footmen, horsemen and the run of that kind at the end. A run of 0 ends in the other kind.
int foot_run[MAX_MEN + 1][MAX_MEN + 1][MAX_RUN + 1];
int horse_run[MAX_MEN + 1][MAX_MEN + 1][MAX_RUN + 1];

// Makes each run one man longer, and returns the number of those line-ups.
int lengthen(const int* before, int* after, int limit) {
    int total = 0;
    for (int run = 1; run <= limit; ++run) total += after[run] = before[run - 1];
    return total;
}

int line_ups(int footmen, int horsemen, int foot_limit, int horse_limit) {
    for (int f = 0; f <= footmen; ++f) {
        for (int h = 0; h <= horsemen; ++h) {
            int end_on_foot = 0, end_on_horse = 0;
            if (f) end_on_foot = lengthen(foot_run[f - 1][h], foot_run[f][h], foot_limit);
            else std::fill_n(foot_run[f][h], MAX_RUN + 1, 0);
            if (h) end_on_horse = lengthen(horse_run[f][h - 1], horse_run[f][h], horse_limit);
            else std::fill_n(horse_run[f][h], MAX_RUN + 1, 0);
            if (!f && !h) end_on_foot = end_on_horse = 1;
            foot_run[f][h][0] = end_on_horse % MODULUS;
            horse_run[f][h][0] = end_on_foot % MODULUS;
        }
    }
    return (foot_run[footmen][horsemen][0] + horse_run[footmen][horsemen][0]) % MODULUS;
}

int main() {
    for (int cases = in.number(); cases--;) {
        const int footmen = in.number(), horsemen = in.number();
        const int foot_limit = in.number(), horse_limit = in.number();
        out << line_ups(footmen, horsemen, foot_limit, horse_limit) << "\n";
    }
}
