// AtCoder Educational DP Contest J. DP over how many dishes hold one, two and three pieces, in two
// layers. The rolls that hit an empty dish are solved for, not iterated.
#include <cstdio>
#include <vector>

#include "io.h"

int main() {
    const int n = in.number(), stride = n + 2;
    int holding[4] = {};
    for (int dish = 0; dish < n; ++dish) ++holding[in.number()];

    // Expected rolls by twos and ones: for this many threes, and for one fewer.
    std::vector<double> rolls(stride * stride), before(stride * stride);
    for (int threes = 0; threes <= holding[3]; ++threes) {
        rolls.swap(before);
        for (int twos = 0; twos + threes <= holding[2] + holding[3]; ++twos) {
            for (int ones = 0; ones + twos + threes <= n; ++ones) {
                const int dishes = ones + twos + threes, at = twos * stride + ones;
                if (!dishes) continue;
                double sum = n;
                if (threes) sum += threes * before[at + stride];
                if (twos) sum += twos * rolls[at - stride + 1];
                if (ones) sum += ones * rolls[at - 1];
                rolls[at] = sum / dishes;
            }
        }
    }
    printf("%.4f\n", rolls[holding[2] * stride + holding[1]]);
}
