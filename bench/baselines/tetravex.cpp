// ZOJ 1008. Backtracking row by row. The tiles that fit a place come from bit masks of the tiles by
// their top and left numbers.
#include <algorithm>

#include "io.h"

constexpr int MAX_TILES = 25, NUMBERS = 10;

struct Tile {
    int top, right, bottom, left;
};

int side, with_top[NUMBERS], with_left[NUMBERS];
Tile tiles[MAX_TILES];
int laid[MAX_TILES];  // the tile in each place

bool can_finish(int place, int unused) {
    if (!unused) return true;
    int fitting = unused;
    if (place >= side) fitting &= with_top[tiles[laid[place - side]].bottom];
    if (place % side) fitting &= with_left[tiles[laid[place - 1]].right];
    for (; fitting; fitting &= fitting - 1) {
        const int tile = laid[place] = __builtin_ctz(fitting);
        if (can_finish(place + 1, unused ^ 1 << tile)) return true;
    }
    return false;
}

int main() {
    for (int game = 1; (side = in.number()); ++game) {
        std::fill_n(with_top, NUMBERS, 0), std::fill_n(with_left, NUMBERS, 0);
        for (int i = 0; i < side * side; ++i) {
            tiles[i] = {in.number(), in.number(), in.number(), in.number()};
            with_top[tiles[i].top] |= 1 << i, with_left[tiles[i].left] |= 1 << i;
        }
        const bool possible = can_finish(0, (1 << side * side) - 1);
        out << "Game " << game << (possible ? ": Possible\n" : ": Impossible\n");
    }
}
