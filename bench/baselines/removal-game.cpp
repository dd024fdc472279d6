// CSES 1097. DP over intervals by length, in one row: the lead of the player to move.
#include <algorithm>
#include <numeric>
#include <vector>

#include "io.h"

int main() {
    const int n = in.number();
    std::vector<long long> numbers(n);
    for (long long& number : numbers) number = in.number();

    std::vector<long long> lead = numbers;
    for (int span = 1; span < n; ++span) {
        for (int from = 0, to = span; to < n; ++from, ++to)
            lead[from] = std::max(numbers[from] - lead[from + 1], numbers[to] - lead[from]);
    }
    out << (std::accumulate(numbers.begin(), numbers.end(), 0LL) + lead[0]) / 2 << "\n";
}
