// Codeforces 366C. Knapsack DP over the balance, the taste less k times the calories, in one array
// that is updated in place. Each fruit sweeps only the range of balances reached so far.
#include <algorithm>
#include <iterator>

#include "io.h"

constexpr int MAX_FRUITS = 100, MAX_TASTE = 100, MAX_CALORIES = 100, MAX_RATIO = 10;
constexpr int BALANCED = MAX_FRUITS * MAX_RATIO * MAX_CALORIES;  // the index of balance 0
constexpr int UNREACHED = -1'000'000'000;                        // stays negative as tastes add up

int tastiest[BALANCED + MAX_FRUITS * MAX_TASTE + 1];

int main() {
    for (int cases = in.number(); cases--;) {
        const int fruits = in.number(), ratio = in.number();
        int tastes[MAX_FRUITS];
        for (int fruit = 0; fruit < fruits; ++fruit) tastes[fruit] = in.number();
        std::fill(std::begin(tastiest), std::end(tastiest), UNREACHED);
        tastiest[BALANCED] = 0;
        int low = BALANCED, high = BALANCED;
        for (int fruit = 0; fruit < fruits; ++fruit) {
            const int taste = tastes[fruit], shift = taste - ratio * in.number();
            const auto add_to = [=](int balance) {
                int& shifted = tastiest[balance + shift];
                shifted = std::max(shifted, tastiest[balance] + taste);
            };
            // The sweep runs against the shift, so that no fruit is added twice.
            if (shift >= 0) {
                for (int balance = high; balance >= low; --balance) add_to(balance);
                high += shift;
            } else {
                for (int balance = low; balance <= high; ++balance) add_to(balance);
                low += shift;
            }
        }
        out << (tastiest[BALANCED] ? tastiest[BALANCED] : -1) << "\n";
    }
}
