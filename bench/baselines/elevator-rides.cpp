// CSES 1653. DP over subsets. The full rides and the last ride's load share one word, so the
// better of two is a single comparison.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "io.h"

int main() {
    const int n = in.number();
    const uint32_t limit = in.number();
    uint32_t weight[32];
    for (int person = 0; person < n; ++person) weight[person] = in.number();

    std::vector<uint64_t> best(size_t{1} << n);
    for (unsigned set = 1; set < best.size(); ++set) {
        uint64_t least = UINT64_MAX;
        for (unsigned rest = set; rest; rest &= rest - 1) {
            const int last = __builtin_ctz(rest);
            const uint64_t before = best[set ^ 1u << last];
            const bool fits = static_cast<uint32_t>(before) + weight[last] <= limit;
            least = std::min(least, (fits ? before : (before | UINT32_MAX) + 1) + weight[last]);
        }
        best[set] = least;
    }
    out << static_cast<int>(best.back() >> 32) + 1 << "\n";
}
