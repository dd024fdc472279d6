// LeetCode 688. DP over the chance of standing on each square, jump by jump, in two boards. A
// margin of zeros saves the bounds checks.
#include <cstdio>
#include <numeric>
#include <vector>

#include "io.h"

constexpr int MARGIN = 2;

double chance_to_stay(int side, int jumps, int start_row, int start_col) {
    const int stride = side + 2 * MARGIN;
    auto square = [&](int row, int col) { return (row + MARGIN) * stride + col + MARGIN; };
    std::vector<double> chance(stride * stride), next(stride * stride);
    chance[square(start_row, start_col)] = 1;
    while (jumps--) {
        for (int row = 0; row < side; ++row) {
            for (int at = square(row, 0); at < square(row, side); ++at) {
                const double* here = &chance[at];
                next[at] = (here[-2 * stride - 1] + here[-2 * stride + 1] + here[-stride - 2] +
                            here[-stride + 2] + here[stride - 2] + here[stride + 2] +
                            here[2 * stride - 1] + here[2 * stride + 1]) / 8;
            }
        }
        chance.swap(next);
    }
    return std::accumulate(chance.begin(), chance.end(), 0.0);
}

int main() {
    while (in.more()) {
        const int side = in.number(), jumps = in.number(), row = in.number(), col = in.number();
        printf("%.5f\n", chance_to_stay(side, jumps, row, col));
    }
}
