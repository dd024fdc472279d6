// LeetCode 474. A 0/1 knapsack with two capacities, in one table that each string updates in place
// from the largest capacities down.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>

#include "io.h"

constexpr int MAX_DIGITS = 100;

int16_t most[MAX_DIGITS + 1][MAX_DIGITS + 1];  // strings, by the zeros and the ones allowed

int main() {
    for (int cases = in.number(); cases--;) {
        const int strings = in.number(), max_zeros = in.number(), max_ones = in.number();
        memset(most, 0, sizeof most);
        for (int i = 0; i < strings; ++i) {
            const std::string text = in.word();
            const int zeros = std::count(text.begin(), text.end(), '0'), ones = text.size() - zeros;
            for (int z = max_zeros; z >= zeros; --z)
                for (int o = max_ones; o >= ones; --o)
                    most[z][o] = std::max<int16_t>(most[z][o], most[z - zeros][o - ones] + 1);
        }
        out << most[max_zeros][max_ones] << "\n";
    }
}
