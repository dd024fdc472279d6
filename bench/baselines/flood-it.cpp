// Flood-It. BFS over the flooded region, a bit for each cell, with a hash set of those seen.
#include <cstdint>
#include <vector>

#include "io.h"
#include "key_set.h"

using Cells = uint64_t;

constexpr int STRIDE = 8, COLOURS = 6;
constexpr Cells CORNER = 1, FIRST_COLUMN = 0x0101010101010101, LAST_COLUMN = FIRST_COLUMN << 7;

Cells neighbours(Cells cells) {
    return cells << STRIDE | cells >> STRIDE | (cells << 1 & ~FIRST_COLUMN) |
           (cells >> 1 & ~LAST_COLUMN);
}

Cells spread(Cells region, Cells colour) {
    for (;;) {
        const Cells wider = region | (colour & neighbours(region));
        if (wider == region) return region;
        region = wider;
    }
}

int fewest_picks(const Cells (&colours)[COLOURS]) {
    Cells board = 0, start = 0;
    for (const Cells colour : colours) {
        board |= colour;
        if (colour & CORNER) start = spread(CORNER, colour);
    }
    if (start == board) return 0;
    KeySet seen(12);
    seen.add(start);
    std::vector<Cells> level{start}, next;
    for (int picks = 1;; ++picks) {
        for (const Cells region : level)
            for (const Cells colour : colours) {
                const Cells wider = spread(region, colour);
                if (wider == board) return picks;
                if (wider != region && seen.add(wider)) next.push_back(wider);
            }
        level.swap(next);
        next.clear();
    }
}

int main() {
    for (int cases = in.number(); cases; --cases) {
        const int side = in.number();
        Cells colours[COLOURS] = {};
        for (int row = 0; row < side; ++row) {
            char letters[STRIDE];
            in.word(letters, side);
            for (int col = 0; col < side; ++col)
                colours[letters[col] - 'a'] |= Cells{1} << (row * STRIDE + col);
        }
        out << fewest_picks(colours) << "\n";
    }
}
