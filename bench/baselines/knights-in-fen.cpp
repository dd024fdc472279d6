// UVa 10422. BFS by levels, to ten moves, with a hash table that never grows. A board is a bit for
// each square that holds a 1, and above those the number of the empty square.
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "board_set.h"
#include "io.h"

constexpr int SIDE = 5, SQUARES = SIDE * SIDE, MAX_MOVES = 10;

std::vector<int> jumps[SQUARES];
BoardSet seen;
std::vector<uint32_t> level, next_level;

uint32_t packed(const char* squares) {
    uint32_t board = 0;
    for (int at = 0; at < SQUARES; ++at) {
        if (squares[at] == '1') board |= 1 << at;
        if (squares[at] == '.') board |= at << SQUARES;
    }
    return board;
}

int fewest_moves(uint32_t start, uint32_t goal) {
    if (start == goal) return 0;
    seen.clear();
    seen.add(start);
    level = {start};
    for (int moves = 1; moves <= MAX_MOVES; ++moves) {
        next_level.clear();
        for (const uint32_t board : level) {
            const int hole = board >> SQUARES;
            for (const int from : jumps[hole]) {
                const uint32_t one = board >> from & 1;
                const uint32_t to = board ^ one << from ^ one << hole ^ (hole ^ from) << SQUARES;
                if (to == goal) return moves;
                if (seen.add(to)) next_level.push_back(to);
            }
        }
        level.swap(next_level);
    }
    return -1;
}

int main() {
    for (int a = 0; a < SQUARES; ++a)
        for (int b = 0; b < SQUARES; ++b)
            if (abs((a / SIDE - b / SIDE) * (a % SIDE - b % SIDE)) == 2) jumps[a].push_back(b);
    const uint32_t goal = packed("11111" "01111" "00.11" "00001" "00000");
    for (int cases = in.number(); cases--;) {
        char squares[SQUARES];
        for (int row = 0; row < SIDE; ++row) in.word(squares + row * SIDE, SIDE);
        const int moves = fewest_moves(packed(squares), goal);
        if (moves < 0) out << "Unsolvable in less than 11 move(s).\n";
        else out << "Solvable in " << moves << " move(s).\n";
    }
}
