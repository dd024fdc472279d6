// POJ 2096. DP over how many categories and subsystems have been seen, in two rows. The days that
// bring nothing new are solved for, not iterated.
#include <cstdio>
#include <vector>

#include "io.h"

double expected_days(int n, int s) {
    // Days to come by subsystems seen: for this many categories, and for one more.
    std::vector<double> days(s + 2), after(s + 2);
    for (int kinds = n; kinds >= 0; --kinds) {
        days.swap(after);
        for (int systems = kinds == n ? s - 1 : s; systems >= 0; --systems) {
            const int new_kinds = n - kinds, new_systems = s - systems;
            const double sum = n * s + after[systems] * (new_kinds * systems) +
                               after[systems + 1] * (new_kinds * new_systems) +
                               days[systems + 1] * (kinds * new_systems);
            days[systems] = sum / (n * s - kinds * systems);
        }
    }
    return days[0];
}

int main() {
    while (in.more()) {
        const int n = in.number(), s = in.number();
        printf("%.4f\n", expected_days(n, s));
    }
}
