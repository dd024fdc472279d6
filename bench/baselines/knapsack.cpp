// AtCoder Educational DP Contest E. The least weight for each total value, in one row that ends
// at the best value so far.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "io.h"

int main() {
    const int n = in.number();
    const uint32_t limit = in.number();
    std::vector<uint32_t> lightest{0};
    for (int item = 0; item < n; ++item) {
        const uint32_t weight = in.number();
        const int value = in.number(), best = lightest.size() - 1;
        lightest.resize(best + value + 1, limit + 1);
        uint32_t* const row = lightest.data();
        for (int total = best; total >= 0; --total)
            row[total + value] = std::min(row[total + value], row[total] + weight);
        while (lightest.back() > limit) lightest.pop_back();
    }
    out << static_cast<int>(lightest.size()) - 1 << "\n";
}
