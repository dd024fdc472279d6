// LeetCode 1799. DP over the sets of an even size, which tries every pair as the last one removed.
#include <algorithm>
#include <numeric>
#include <vector>

#include "io.h"

constexpr int MAX_NUMBERS = 22;

int common[MAX_NUMBERS][MAX_NUMBERS];

int best_score(int count) {
    std::vector<int> score(1 << count);
    for (int removed = 3; removed < 1 << count; ++removed) {
        const int size = __builtin_popcount(removed), pairs = size / 2;
        if (size % 2) continue;
        int best = 0;
        for (int firsts = removed; firsts; firsts &= firsts - 1) {
            const int i = __builtin_ctz(firsts);
            for (int seconds = firsts & (firsts - 1); seconds; seconds &= seconds - 1) {
                const int j = __builtin_ctz(seconds);
                best = std::max(best, score[removed ^ 1 << i ^ 1 << j] + pairs * common[i][j]);
            }
        }
        score[removed] = best;
    }
    return score.back();
}

int main() {
    for (int cases = in.number(); cases--;) {
        const int count = 2 * in.number();
        int number[MAX_NUMBERS];
        for (int i = 0; i < count; ++i) number[i] = in.number();
        for (int i = 0; i < count; ++i)
            for (int j = 0; j < count; ++j) common[i][j] = std::gcd(number[i], number[j]);
        out << best_score(count) << "\n";
    }
}
