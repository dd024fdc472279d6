// LeetCode 2435. DP over one row of cells, each with a count for every remainder. Adding a cell's
// number rotates its counts, so the inner loop has no division.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "io.h"

constexpr uint32_t MODULUS = 1'000'000'007;

int main() {
    const int rows = in.number(), cols = in.number(), divisor = in.number();
    std::vector<uint32_t> ways((cols + 1) * divisor), arriving(divisor);  // column 0 stays empty
    ways[divisor] = 1;
    for (int row = 0; row < rows; ++row) {
        for (int col = 1; col <= cols; ++col) {
            const int shift = in.number() % divisor;
            uint32_t* here = &ways[col * divisor];
            const uint32_t* left = here - divisor;
#pragma GCC unroll 4
            for (int rest = 0; rest < divisor; ++rest) {
                const uint32_t sum = here[rest] + left[rest];
                arriving[rest] = std::min(sum, sum - MODULUS);
            }
            std::copy(arriving.begin(), arriving.end() - shift, here + shift);
            std::copy(arriving.end() - shift, arriving.end(), here);
        }
    }
    out << static_cast<int>(ways[cols * divisor]) << "\n";
}
