// Strides of 3 and 5 kilometres. DP over the distance covered, afresh for each case.
#include <algorithm>

#include "io.h"

constexpr int MAX_DISTANCE = 40, SHORT_STRIDE = 3, LONG_STRIDE = 5;
constexpr unsigned MODULUS = 1'000'003;

int walks(int distance) {
    unsigned ways_from[MAX_DISTANCE + LONG_STRIDE];
    std::fill_n(ways_from + distance, LONG_STRIDE, 1);
    for (int at = distance - 1; at >= 0; --at) {
        const unsigned sum = ways_from[at + SHORT_STRIDE] + ways_from[at + LONG_STRIDE];
        ways_from[at] = sum < MODULUS ? sum : sum - MODULUS;
    }
    return ways_from[0];
}

int main() {
    for (int cases = in.number(); cases--;) out << walks(in.number()) << "\n";
}
