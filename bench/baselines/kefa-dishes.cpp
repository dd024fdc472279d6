// Codeforces 580D. DP over bit masks of the dishes eaten and the last of them, in a flat array.
// Sets larger than the meal are skipped.
#include <algorithm>
#include <cstring>

#include "io.h"

constexpr int MAX_DISHES = 18;

long long taste[MAX_DISHES];
long long bonus[MAX_DISHES][MAX_DISHES];      // by the dish, then the one before it
long long best[1 << MAX_DISHES][MAX_DISHES];  // by the dishes eaten, then the last of them

// The most satisfaction from eating exactly the dishes in `eaten` and then `dish`.
inline long long best_ending_with(int dish, int eaten) {
    long long most = 0;
    for (int left = eaten; left; left &= left - 1) {
        const int before = __builtin_ctz(left);
        most = std::max(most, best[eaten][before] + bonus[dish][before]);
    }
    return most + taste[dish];
}

long long best_meal(int dishes, int meal_size) {
    long long most = 0;
    for (int eaten = 1; eaten < 1 << dishes; ++eaten) {
        const int size = __builtin_popcount(eaten);
        if (size > meal_size) continue;
        for (int left = eaten; left; left &= left - 1) {
            const int last = __builtin_ctz(left);
            best[eaten][last] = best_ending_with(last, eaten ^ 1 << last);
            if (size == meal_size) most = std::max(most, best[eaten][last]);
        }
    }
    return most;
}

int main() {
    for (int cases = in.number(); cases--;) {
        const int dishes = in.number(), meal_size = in.number(), rules = in.number();
        for (int dish = 0; dish < dishes; ++dish) taste[dish] = in.number();
        memset(bonus, 0, sizeof bonus);
        for (int rule = 0; rule < rules; ++rule) {
            const int before = in.number() - 1, dish = in.number() - 1;
            bonus[dish][before] = in.number();
        }
        out << best_meal(dishes, meal_size) << "\n";
    }
}
