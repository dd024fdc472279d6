// Advent of Code 2018, day 22. Dijkstra over a region and a tool, as a BFS minute by minute in
// which changes of tool wait in a ring of buckets. A region of type t forbids tool t.
#include <cstdint>
#include <cstdio>
#include <vector>

#include "io.h"

constexpr int MARGIN = 100, TORCH = 1, ALL_TOOLS = 0b111, CHANGE_MINUTES = 7, RING = 8;

// A state is four times its region, plus its tool.
struct Cave {
    int stride;  // with a frame around the regions
    std::vector<uint8_t> type;
    std::vector<uint8_t> closed;  // a bit for each tool that is forbidden or has been here
    long long risk = 0;

    int region(int row, int col) const { return (row + 1) * stride + col + 1; }
};

Cave survey(int depth, int target_row, int target_col) {
    const int rows = target_row + MARGIN, cols = target_col + MARGIN;
    const size_t size = (rows + 2) * (cols + 2);
    Cave cave{cols + 2, std::vector<uint8_t>(size), std::vector<uint8_t>(size, ALL_TOOLS)};
    std::vector<uint32_t> erosion(cols);  // of this row so far, then of the row above
    for (int row = 0; row < rows; ++row)
        for (int col = 0; col < cols; ++col) {
            const uint32_t index = row == target_row && col == target_col ? 0
                                   : row == 0 ? col * 16807u
                                   : col == 0 ? row * 48271u
                                              : erosion[col] * erosion[col - 1];
            erosion[col] = (index + depth) % 20183;
            const int type = erosion[col] % 3, at = cave.region(row, col);
            cave.type[at] = type, cave.closed[at] = 1 << type;
            if (row <= target_row && col <= target_col) cave.risk += type;
        }
    return cave;
}

int fewest_minutes(Cave& cave, int target) {
    const int down = cave.stride;
    const uint32_t goal = 4 * target + TORCH;
    const uint8_t* const type = cave.type.data();
    uint8_t* const closed = cave.closed.data();
    std::vector<uint32_t> now, next, changing[RING];
    auto is_open = [&](int at, int tool) { return !(closed[at] >> tool & 1); };
    auto enter = [&](std::vector<uint32_t>& bucket, int at, int tool) {
        closed[at] |= 1 << tool, bucket.push_back(4 * at + tool);
    };
    enter(now, cave.region(0, 0), TORCH);
    for (int minute = 0, idle = 0; idle <= RING; ++minute) {
        for (const uint32_t state : changing[minute % RING])
            if (is_open(state / 4, state % 4)) enter(now, state / 4, state % 4);
        changing[minute % RING].clear();
        idle = now.empty() ? idle + 1 : 0;
        std::vector<uint32_t>& later = changing[(minute + CHANGE_MINUTES) % RING];
        for (const uint32_t state : now) {
            if (state == goal) return minute;
            const int at = state / 4, tool = state % 4, other_tool = 3 - tool - type[at];
            for (const int step : {1, -1, down, -down})
                if (is_open(at + step, tool)) enter(next, at + step, tool);
            if (is_open(at, other_tool)) later.push_back(4 * at + other_tool);
        }
        now.swap(next), next.clear();
    }
    return -1;
}

int main() {
    int depth, col, row;
    if (scanf("depth: %d target: %d,%d", &depth, &col, &row) != 3) return 1;
    Cave cave = survey(depth, row, col);
    out << cave.risk << "\n" << fewest_minutes(cave, cave.region(row, col)) << "\n";
}
