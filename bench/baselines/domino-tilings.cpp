// Domino tilings of a floor with pillars. Broken-profile DP, cell by cell, in two rows of counts.
// A profile has a bit for each of the next `cols` cells, set if a domino already covers it.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "grid.h"
#include "io.h"

constexpr uint32_t MODULUS = 1'000'000'007;

int main() {
    const int rows = in.number(), cols = in.number(), profiles = 1 << cols;
    Grid floor;
    floor.read(rows, cols, '#');

    std::vector<uint32_t> ways(profiles), next(profiles);
    ways[0] = 1;
    for (int row = 1; row <= rows; ++row) {
        for (int col = 0; col < cols; ++col) {
            const char* cell = &floor.cells[row * floor.stride + col];
            const bool pillar = *cell == '#';
            const bool across = cell[1] == '.', down = cell[floor.stride] == '.';
            std::fill(next.begin(), next.end(), 0);
            for (int profile = 0; profile < profiles; ++profile) {
                const uint32_t count = ways[profile];
                if (!count) continue;
                auto reach = [&](int to) {
                    const uint32_t sum = next[to] + count;
                    next[to] = std::min(sum, sum - MODULUS);
                };
                if (pillar || profile & 1) {
                    reach(profile >> 1);
                } else {
                    if (across && !(profile & 2)) reach(profile >> 1 | 1);
                    if (down) reach(profile >> 1 | profiles >> 1);
                }
            }
            ways.swap(next);
        }
    }
    out << static_cast<int>(ways[0]) << "\n";
}
