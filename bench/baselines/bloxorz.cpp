// POJ 3322. BFS over the block's top left cell and its pose. One table marks the states that the
// board forbids and those that have been seen.
#include <cstring>

#include "io.h"

enum Pose { STANDING, ACROSS, DOWNWARD };

constexpr int STRIDE = 512, FRAME = 2;  // for boards of up to 500 by 500

constexpr int state(int cell, int pose) { return 4 * cell + pose; }
constexpr int roll(int rows, int cols, Pose from, Pose to) {
    return state(rows * STRIDE + cols, to - from);
}

// What a roll up, down, left or right adds to a state, by pose.
constexpr int ROLLS[3][4] = {
    {roll(-2, 0, STANDING, DOWNWARD), roll(1, 0, STANDING, DOWNWARD),
     roll(0, -2, STANDING, ACROSS), roll(0, 1, STANDING, ACROSS)},
    {roll(-1, 0, ACROSS, ACROSS), roll(1, 0, ACROSS, ACROSS),
     roll(0, -1, ACROSS, STANDING), roll(0, 2, ACROSS, STANDING)},
    {roll(-1, 0, DOWNWARD, STANDING), roll(2, 0, DOWNWARD, STANDING),
     roll(0, -1, DOWNWARD, DOWNWARD), roll(0, 1, DOWNWARD, DOWNWARD)},
};

char board[STRIDE * STRIDE];
bool closed[4 * STRIDE * STRIDE];
int queue[3 * STRIDE * STRIDE];

// Returns the number of cells, with those of the frame.
int read_board(int rows, int cols) {
    const int cells = (rows + 2 * FRAME) * STRIDE;
    memset(board, '#', cells);
    memset(closed, true, 4 * cells);
    for (int row = FRAME; row < FRAME + rows; ++row) in.word(board + row * STRIDE + FRAME, cols);
    for (int row = FRAME; row < FRAME + rows; ++row)
        for (int at = row * STRIDE + FRAME, end = at + cols; at < end; ++at) {
            const bool hole = board[at] == '#';
            closed[state(at, STANDING)] = hole | (board[at] == 'E');
            closed[state(at, ACROSS)] = hole | (board[at + 1] == '#');
            closed[state(at, DOWNWARD)] = hole | (board[at + STRIDE] == '#');
        }
    return cells;
}

int fewest_rolls(int start, int goal) {
    int head = 0, tail = 0;
    closed[start] = true, queue[tail++] = start;
    for (int rolls = 0; head < tail; ++rolls) {
        for (const int level_end = tail; head < level_end; ++head) {
            const int from = queue[head];
            if (from == goal) return rolls;
            for (const int change : ROLLS[from & 3])
                if (const int to = from + change; !closed[to])
                    closed[to] = true, queue[tail++] = to;
        }
    }
    return -1;
}

int main() {
    while (const int rows = in.number()) {
        const int cells = read_board(rows, in.number());
        auto find = [&](char symbol) {
            return static_cast<char*>(memchr(board, symbol, cells)) - board;
        };
        const int at = find('X');
        const Pose pose =
            board[at + 1] == 'X' ? ACROSS : board[at + STRIDE] == 'X' ? DOWNWARD : STANDING;
        const int rolls = fewest_rolls(state(at, pose), state(find('O'), STANDING));
        if (rolls < 0) out << "Impossible\n";
        else out << rolls << "\n";
    }
}
