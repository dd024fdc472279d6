// UVa 10118. DFS with a memo. The basket, a bit for each colour, follows from how many candies have
// left each pile, so those four counts alone index the memo.
#include <algorithm>
#include <cstring>

#include "io.h"

constexpr int PILES = 4, MAX_HEIGHT = 40, COUNTS = MAX_HEIGHT + 1, BASKET_SIZE = 5;

int height, colour_bit[PILES][MAX_HEIGHT], taken[PILES], stride[PILES];
signed char memo[COUNTS * COUNTS * COUNTS * COUNTS];  // -1 until known

int most_pairs(int key, int basket, int held) {
    if (held == BASKET_SIZE) return 0;
    if (memo[key] >= 0) return memo[key];
    int best = 0;
    for (int pile = 0; pile < PILES; ++pile) {
        if (taken[pile] == height) continue;
        const int candy = colour_bit[pile][taken[pile]++], paired = (basket & candy) != 0;
        const int later = most_pairs(key + stride[pile], basket ^ candy, held + 1 - 2 * paired);
        best = std::max(best, paired + later);
        --taken[pile];
    }
    return memo[key] = best;
}

int main() {
    while ((height = in.number())) {
        for (int depth = 0; depth < height; ++depth)
            for (int pile = 0; pile < PILES; ++pile) colour_bit[pile][depth] = 1 << in.number();
        int keys = 1;
        for (int pile = 0; pile < PILES; ++pile) stride[pile] = keys, keys *= height + 1;
        memset(memo, -1, keys);
        out << most_pairs(0, 0, 0) << "\n";
    }
}
