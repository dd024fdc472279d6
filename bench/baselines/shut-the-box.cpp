// Shut the Box. Expectimax with a memo over the bit mask of open tiles. The groups of tiles that
// add up to each throw are listed beforehand.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "io.h"

constexpr int MAX_TILES = 20, MAX_THROW = 24;

int highest_throw, tile_count, tiles[MAX_TILES];
double throw_chance[MAX_THROW + 1];
std::vector<uint32_t> groups[MAX_THROW + 1];  // by their sum
std::vector<double> memo;                     // negative until known

void list_groups(uint32_t group, int sum, int first_tile) {
    if (group) groups[sum].push_back(group);
    for (int tile = first_tile; tile < tile_count; ++tile)
        if (sum + tiles[tile] <= highest_throw)
            list_groups(group | 1 << tile, sum + tiles[tile], tile + 1);
}

double win_chance(uint32_t open) {
    double chance = 0;
    for (int thrown = 2; thrown <= highest_throw; ++thrown) {
        double best = 0;
        for (const uint32_t group : groups[thrown]) {
            if (group & ~open) continue;
            const double known = memo[open ^ group];
            best = std::max(best, known < 0 ? win_chance(open ^ group) : known);
        }
        chance += throw_chance[thrown] * best;
    }
    return memo[open] = chance;
}

int main() {
    for (int cases = in.number(); cases--;) {
        const int sides = in.number();
        highest_throw = 2 * sides, tile_count = in.number();
        for (int tile = 0; tile < tile_count; ++tile) tiles[tile] = in.number();
        for (int thrown = 2; thrown <= highest_throw; ++thrown)
            throw_chance[thrown] = double(sides - abs(thrown - sides - 1)) / (sides * sides);
        for (auto& listed : groups) listed.clear();
        list_groups(0, 0, 0);
        memo.assign(1 << tile_count, -1);
        memo[0] = 1;
        printf("%.6f\n", 100 * win_chance((1 << tile_count) - 1));
    }
}
