// LeetCode 1140. DFS over the piles taken and the largest take so far, remembered in a flat array.
// The player to move gets all the stones that are left, less the least that the other can be held to.
#include <algorithm>
#include <climits>
#include <cstring>

#include "io.h"

constexpr int MAX_PILES = 100;

int piles;
int stones_before[MAX_PILES + 1];
int known[MAX_PILES + 1][MAX_PILES + 1];  // 0 until it is found, since no pile is empty

int most_stones(int taken, int largest) {
    if (taken == piles) return 0;
    int& most = known[taken][largest];
    if (most) return most;
    int conceded = INT_MAX;
    for (int take = 1; take <= 2 * largest && taken + take <= piles; ++take)
        conceded = std::min(conceded, most_stones(taken + take, std::max(largest, take)));
    return most = stones_before[piles] - stones_before[taken] - conceded;
}

int main() {
    for (int cases = in.number(); cases--;) {
        piles = in.number();
        for (int i = 0; i < piles; ++i) stones_before[i + 1] = stones_before[i] + in.number();
        memset(known, 0, sizeof known);
        out << most_stones(0, 1) << "\n";
    }
}
