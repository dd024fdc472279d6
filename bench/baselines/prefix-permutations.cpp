// AtCoder ABC 199 E. DP over the bit mask of the numbers that have been placed. A set that breaks a
// rule for its size passes no orders on.
#include <vector>

#include "io.h"

#pragma GCC target("popcnt")

struct Rule {
    int small_numbers, most;  // a bit mask, and how many of those the prefix may hold
};

inline bool obeys(int used, const std::vector<Rule>& rules) {
    for (const Rule rule : rules)
        if (__builtin_popcount(used & rule.small_numbers) > rule.most) return false;
    return true;
}

int main() {
    const int numbers = in.number(), all = (1 << numbers) - 1;
    std::vector<std::vector<Rule>> rules_at(numbers + 1);
    for (int rules = in.number(); rules--;) {
        const int length = in.number(), limit = in.number(), most = in.number();
        rules_at[length].push_back({(1 << limit) - 1, most});
    }
    std::vector<long long> orders(all + 1);
    orders[0] = 1;
    for (int used = 0; used < all; ++used) {
        const long long here = orders[used];
        if (!here || !obeys(used, rules_at[__builtin_popcount(used)])) continue;
        for (int unused = all ^ used; unused; unused &= unused - 1)
            orders[used | (unused & -unused)] += here;
    }
    out << orders[all] << "\n";
}
