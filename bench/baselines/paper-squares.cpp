// Baekjoon 17136. DFS that pastes each square that fits on the first open cell, largest first, and
// prunes on the best count so far. A row is a mask of its open cells.
#include <algorithm>

#include "io.h"

constexpr int SIDE = 10, LARGEST = 5, COPIES = 5, NO_COVER = LARGEST * COPIES + 1;

int open_cells[SIDE + 1];  // the extra row stays empty, so that no square passes the bottom edge
int stock[LARGEST + 1], best;

bool fits(int row, int size, int columns) {
    for (int i = 0; i < size; ++i)
        if ((open_cells[row + i] & columns) != columns) return false;
    return true;
}

void flip(int row, int size, int columns) {
    for (int i = 0; i < size; ++i) open_cells[row + i] ^= columns;
}

void cover(int row, int pasted) {
    while (row < SIDE && !open_cells[row]) ++row;
    if (row == SIDE) {
        best = std::min(best, pasted);
        return;
    }
    if (pasted + 1 >= best) return;
    const int col = __builtin_ctz(open_cells[row]);
#pragma GCC unroll 5
    for (int size = LARGEST; size; --size) {
        const int columns = ((1 << size) - 1) << col;
        if (!stock[size] || !fits(row, size, columns)) continue;
        flip(row, size, columns);
        --stock[size];
        cover(row, pasted + 1);
        ++stock[size];
        flip(row, size, columns);
    }
}

int main() {
    std::fill_n(stock + 1, LARGEST, COPIES);
    for (int cases = in.number(); cases; --cases) {
        for (int row = 0; row < SIDE; ++row) {
            open_cells[row] = 0;
            for (int col = 0; col < SIDE; ++col) open_cells[row] |= in.number() << col;
        }
        best = NO_COVER;
        cover(0, 0);
        out << (best == NO_COVER ? -1 : best) << "\n";
    }
}
