// Codeforces 540D. DP over how many of each kind are alive. It passes each state's chance on to the
// next states, so one sweep gives all three answers.
#include <array>
#include <cstdio>
#include <cstring>

#include "io.h"

constexpr int MAX_ALIVE = 100;

double chance[MAX_ALIVE + 1][MAX_ALIVE + 1][MAX_ALIVE + 1];  // by rocks, scissors and papers

std::array<double, 3> chances_to_survive(int rocks, int scissors, int papers) {
    std::array<double, 3> survives{};
    memset(chance, 0, sizeof chance);
    chance[rocks][scissors][papers] = 1;
    for (int r = rocks; r >= 0; --r) {
        for (int s = scissors; s >= 0; --s) {
            for (int p = papers; p >= 0; --p) {
                const int meetings = r * s + s * p + p * r;
                if (!meetings) {
                    survives[r ? 0 : s ? 1 : 2] += chance[r][s][p];
                    continue;
                }
                const double each = chance[r][s][p] / meetings;
                if (s) chance[r][s - 1][p] += each * (r * s);
                if (p) chance[r][s][p - 1] += each * (s * p);
                if (r) chance[r - 1][s][p] += each * (p * r);
            }
        }
    }
    return survives;
}

int main() {
    for (int cases = in.number(); cases--;) {
        const int rocks = in.number(), scissors = in.number(), papers = in.number();
        const auto survives = chances_to_survive(rocks, scissors, papers);
        printf("%.6f %.6f %.6f\n", survives[0], survives[1], survives[2]);
    }
}
