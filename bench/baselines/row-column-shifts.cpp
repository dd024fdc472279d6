// HDU 2234. BFS to five moves over boards of two bits a cell, with a hash table that never grows.
// The boards of the last level are tested but not stored.
#include <cstdint>

#include "board_set.h"
#include "io.h"

constexpr int SIDE = 4, MAX_MOVES = 5;
constexpr uint32_t FIRST_ROW = 0xFF, FIRST_COLUMN = 0x03030303;

BoardSet seen;
uint32_t queue[BoardSet::SLOTS];

// Every cell equals the one to its right, or every cell equals the one below it.
inline bool solved(uint32_t board) {
    return !((board ^ board >> 2) & 0x3F3F3F3F) || !((board ^ board >> 8) & 0xFFFFFF);
}

int fewest_moves(uint32_t start) {
    if (solved(start)) return 0;
    seen.clear();
    int head = 0, tail = 0;
    seen.add(start), queue[tail++] = start;
    for (int moves = 1; moves <= MAX_MOVES; ++moves) {
        for (const int level_end = tail; head < level_end; ++head) {
            const uint32_t board = queue[head];
            for (int line = 0; line < SIDE; ++line) {
                const uint32_t row_mask = FIRST_ROW << 8 * line, row = board & row_mask;
                const uint32_t column = board & FIRST_COLUMN << 2 * line;
                const uint32_t left = (board ^ row) | ((row >> 2 | row << 6) & row_mask);
                const uint32_t right = (board ^ row) | ((row << 2 | row >> 6) & row_mask);
                const uint32_t up = (board ^ column) | column >> 8 | column << 24;
                const uint32_t down = (board ^ column) | column << 8 | column >> 24;
                for (const uint32_t to : {left, right, up, down}) {
                    if (solved(to)) return moves;
                    if (moves < MAX_MOVES && seen.add(to)) queue[tail++] = to;
                }
            }
        }
    }
    return -1;
}

int main() {
    for (int cases = in.number(); cases--;) {
        uint32_t board = 0;
        for (int at = 0; at < SIDE * SIDE; ++at) board |= uint32_t(in.number() - 1) << 2 * at;
        out << fewest_moves(board) << "\n";
    }
}
