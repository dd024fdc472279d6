// CSES 1670. BFS over boards of four bits a cell. The first eight cells, read in base 9, index one
// bit for each board that has been seen, and a swap updates that index without reading the rest.
#include <cstdint>
#include <cstring>

#include "io.h"

constexpr int CELLS = 9, BOARDS = 362'880, INDICES = 43'046'721;  // 9! and 9^8
constexpr int WEIGHT[CELLS] = {1, 9, 81, 729, 6561, 59'049, 531'441, 4'782'969, 0};
constexpr int SWAPS[][2] = {{0, 1}, {1, 2}, {3, 4}, {4, 5}, {6, 7}, {7, 8},
                            {0, 3}, {1, 4}, {2, 5}, {3, 6}, {4, 7}, {5, 8}};
constexpr uint64_t SORTED = 0x876543210;

uint64_t seen[INDICES / 64 + 1], queued_board[BOARDS];
uint32_t queued_index[BOARDS];

bool is_seen(uint32_t index) { return seen[index / 64] >> index % 64 & 1; }

int tile_at(uint64_t board, int cell) { return board >> 4 * cell & 15; }

uint32_t index_of(uint64_t board) {
    uint32_t index = 0;
    for (int cell = 0; cell < CELLS; ++cell) index += tile_at(board, cell) * WEIGHT[cell];
    return index;
}

int fewest_swaps(uint64_t start) {
    memset(seen, 0, sizeof seen);
    int head = 0, tail = 0, swaps = 0;
    auto push = [&](uint64_t board, uint32_t index) {
        seen[index / 64] |= uint64_t{1} << index % 64;
        queued_board[tail] = board, queued_index[tail++] = index;
    };
    push(start, index_of(start));
    for (const uint32_t goal = index_of(SORTED); !is_seen(goal); ++swaps) {
        for (const int level_end = tail; head < level_end; ++head) {
            const uint64_t board = queued_board[head];
            const uint32_t index = queued_index[head];
            for (const auto& [a, b] : SWAPS) {
                const int first = tile_at(board, a), second = tile_at(board, b);
                const uint32_t to = index + (second - first) * (WEIGHT[a] - WEIGHT[b]);
                if (is_seen(to)) continue;
                const uint64_t change = first ^ second;
                push(board ^ change << 4 * a ^ change << 4 * b, to);
            }
        }
    }
    return swaps;
}

int main() {
    for (int cases = in.number(); cases--;) {
        uint64_t start = 0;
        for (int cell = 0; cell < CELLS; ++cell)
            start |= static_cast<uint64_t>(in.number() - 1) << 4 * cell;
        out << fewest_swaps(start) << "\n";
    }
}
