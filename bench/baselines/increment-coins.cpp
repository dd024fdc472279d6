// AtCoder ABC 184 D. DP over the coins of each kind, from the fullest bag down. One table, by
// silver and bronze, is overwritten for each number of gold coins.
#include <cstdio>
#include <vector>

#include "io.h"

int main() {
    const int target = in.number(), stride = target + 1;
    const int gold = in.number(), silver = in.number(), bronze = in.number();
    std::vector<double> draws(stride * stride);
    for (int g = target - 1; g >= gold; --g) {
        for (int s = target - 1; s >= silver; --s) {
            for (int b = target - 1; b >= bronze; --b) {
                double* here = &draws[s * stride + b];
                *here = 1 + (g * here[0] + s * here[stride] + b * here[1]) / (g + s + b);
            }
        }
    }
    printf("%.5f\n", draws[silver * stride + bronze]);
}
