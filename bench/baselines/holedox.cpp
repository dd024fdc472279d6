// POJ 1324. BFS with a bit for each snake. A snake is its head's cell, and below that two bits for
// the way from each segment to the next.
#include <cstdint>
#include <cstring>

#include "io.h"

constexpr int MAX_SIDE = 20, MAX_LENGTH = 8, MAX_SHAPES = 4 * 3 * 3 * 3 * 3 * 3 * 3;
constexpr int STRIDE = MAX_SIDE + 2, CELLS = STRIDE * STRIDE, EXIT = STRIDE + 1;
constexpr int STEPS[4] = {-STRIDE, STRIDE, -1, 1};  // `way ^ 1` is the opposite of `way`

bool vacant[CELLS];
uint64_t seen[(CELLS << 2 * (MAX_LENGTH - 1)) / 64];
uint32_t queue[MAX_SIDE * MAX_SIDE * MAX_SHAPES];

int read_cell() {
    const int row = in.number();
    return row * STRIDE + in.number();
}

uint32_t read_snake(int length) {
    int at = read_cell();
    uint32_t snake = at << 2 * (length - 1);
    for (int link = 0; link < length - 1; ++link) {
        const int next = read_cell();
        for (int way = 0; way < 4; ++way)
            if (at + STEPS[way] == next) snake |= way << 2 * link;
        at = next;
    }
    return snake;
}

int fewest_moves(uint32_t start, int length) {
    const int links = length - 1, shape_bits = 2 * links;
    const uint32_t shape_mask = (1 << shape_bits) - 1;
    memset(seen, 0, ((CELLS << shape_bits) + 63) / 64 * sizeof *seen);
    int taken = 0, queued = 0;
    auto visit = [&](uint32_t snake) {
        if (seen[snake / 64] >> snake % 64 & 1) return;
        seen[snake / 64] |= uint64_t{1} << snake % 64;
        queue[queued++] = snake;
    };
    visit(start);
    for (int moves = 0; taken < queued; ++moves) {
        for (const int level_end = queued; taken < level_end; ++taken) {
            const uint32_t snake = queue[taken];
            const int head = snake >> shape_bits;
            if (head == EXIT) return moves;
            int body[MAX_LENGTH];
            for (int link = 0, at = head, ways = snake; link < links; ++link, ways >>= 2) {
                body[link] = at += STEPS[ways & 3];
                vacant[at] = false;
            }
            for (int way = 0; way < 4; ++way)
                if (const int to = head + STEPS[way]; vacant[to])
                    visit(to << shape_bits | (snake << 2 & shape_mask) | (way ^ 1));
            for (int link = 0; link < links; ++link) vacant[body[link]] = true;
        }
    }
    return -1;
}

int main() {
    for (int number = 1; const int rows = in.number(); ++number) {
        const int cols = in.number(), length = in.number();
        memset(vacant, false, sizeof vacant);
        for (int row = 1; row <= rows; ++row) memset(vacant + row * STRIDE + 1, true, cols);
        const uint32_t snake = read_snake(length);
        for (int stones = in.number(); stones--;) vacant[read_cell()] = false;
        out << "Case " << number << ": " << fewest_moves(snake, length) << "\n";
    }
}
