// UVa 1604. BFS to thirty moves, with a bit for each board. A cell takes three bits: twice the
// colour on top, plus which of the other two colours is in front. The gap is 0.
#include <cstdint>
#include <cstring>

#include "io.h"

enum Colour { NONE, WHITE, RED, BLUE };
enum Axis { UP_DOWN, LEFT_RIGHT };

constexpr int CELLS = 9, BOARD_BITS = 3 * CELLS, MAX_MOVES = 30;
constexpr int BOARDS = CELLS * 6 * 6 * 6 * 6 * 6 * 6 * 6 * 6;
constexpr uint32_t BOARD = 0777777777, TOPS = 0666666666;

uint32_t rolled[2][8];  // by axis and cube
uint64_t seen[(1 << BOARD_BITS) / 64];
uint32_t queue[BOARDS];  // a board, and above it the gap's cell

int side_colour(int top, int front) { return WHITE + RED + BLUE - top - front; }
uint32_t cube(int top, int front) { return 2 * top + (front > side_colour(top, front)); }

void forget(int boards) {
    if (boards > 1 << 19) memset(seen, 0, sizeof seen);
    else for (int i = 0; i < boards; ++i) seen[(queue[i] & BOARD) / 64] = 0;
}

int fewest_rolls(uint32_t start, int start_gap, uint32_t picture) {
    int head = 0, tail = 0;
    auto visit = [&](uint32_t board, int gap) {
        if (seen[board / 64] >> board % 64 & 1) return;
        seen[board / 64] |= uint64_t{1} << board % 64;
        queue[tail++] = board | gap << BOARD_BITS;
    };
    visit(start, start_gap);
    for (int rolls = 0; head < tail; ++rolls) {
        for (const int level_end = tail; head < level_end; ++head) {
            const uint32_t board = queue[head] & BOARD, gap = queue[head] >> BOARD_BITS;
            if ((board & TOPS) == picture) return forget(tail), rolls;
            if (rolls == MAX_MOVES) continue;
            auto roll = [&](int from, Axis axis) {
                const uint32_t moved = board >> 3 * from & 7;
                visit((board ^ moved << 3 * from) | rolled[axis][moved] << 3 * gap, from);
            };
            if (gap >= 3) roll(gap - 3, UP_DOWN);
            if (gap < 6) roll(gap + 3, UP_DOWN);
            if (gap % 3 > 0) roll(gap - 1, LEFT_RIGHT);
            if (gap % 3 < 2) roll(gap + 1, LEFT_RIGHT);
        }
    }
    return forget(tail), -1;
}

int main() {
    for (const int top : {WHITE, RED, BLUE})
        for (const int front : {WHITE, RED, BLUE}) {
            if (top == front) continue;
            rolled[UP_DOWN][cube(top, front)] = cube(front, top);
            rolled[LEFT_RIGHT][cube(top, front)] = cube(side_colour(top, front), front);
        }
    while (const int col = in.number()) {
        const int gap = 3 * (in.number() - 1) + col - 1;
        uint32_t start = 0, picture = 0;
        for (int at = 0; at < CELLS; ++at) {
            char letter;
            in.word(&letter, 1);
            const int top =
                letter == 'W' ? WHITE : letter == 'R' ? RED : letter == 'B' ? BLUE : NONE;
            picture |= 2 * top << 3 * at;
            if (at != gap) start |= cube(WHITE, RED) << 3 * at;
        }
        out << fewest_rolls(start, gap, picture) << "\n";
    }
}
