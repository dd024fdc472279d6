// Advent of Code 2022, day 19. Branch and bound over which robot to build next, geode robots first.
// The bound is a new geode robot every minute. No more robots of a kind are built than a minute's
// spending can use.
#include <algorithm>
#include <string>

#include "io.h"

constexpr int MINUTES = 24;

struct Blueprint {
    int ore_for_ore, ore_for_clay, ore_for_obsidian, clay_for_obsidian;
    int ore_for_geode, obsidian_for_geode;
};

Blueprint price;
int most_ore_robots, most_geodes;

inline int minutes_to_afford(int cost, int stock, int robots) {
    return cost > stock ? (cost - stock + robots - 1) / robots : 0;
}

// `geodes` counts all that the geode robots built so far will crack by the end.
void search(int left, int ore, int clay, int obsidian, int ore_robots, int clay_robots,
            int obsidian_robots, int geodes) {
    most_geodes = std::max(most_geodes, geodes);
    if (geodes + left * (left - 1) / 2 <= most_geodes) return;

    if (obsidian_robots) {
        const int wait =
            1 + std::max(minutes_to_afford(price.ore_for_geode, ore, ore_robots),
                         minutes_to_afford(price.obsidian_for_geode, obsidian, obsidian_robots));
        if (wait < left)
            search(left - wait, ore + ore_robots * wait - price.ore_for_geode,
                   clay + clay_robots * wait,
                   obsidian + obsidian_robots * wait - price.obsidian_for_geode, ore_robots,
                   clay_robots, obsidian_robots, geodes + left - wait);
    }
    if (clay_robots && obsidian_robots < price.obsidian_for_geode) {
        const int wait =
            1 + std::max(minutes_to_afford(price.ore_for_obsidian, ore, ore_robots),
                         minutes_to_afford(price.clay_for_obsidian, clay, clay_robots));
        if (wait < left)
            search(left - wait, ore + ore_robots * wait - price.ore_for_obsidian,
                   clay + clay_robots * wait - price.clay_for_obsidian,
                   obsidian + obsidian_robots * wait, ore_robots, clay_robots, obsidian_robots + 1,
                   geodes);
    }
    if (clay_robots < price.clay_for_obsidian) {
        const int wait = 1 + minutes_to_afford(price.ore_for_clay, ore, ore_robots);
        if (wait < left)
            search(left - wait, ore + ore_robots * wait - price.ore_for_clay,
                   clay + clay_robots * wait, obsidian + obsidian_robots * wait, ore_robots,
                   clay_robots + 1, obsidian_robots, geodes);
    }
    if (ore_robots < most_ore_robots) {
        const int wait = 1 + minutes_to_afford(price.ore_for_ore, ore, ore_robots);
        if (wait < left)
            search(left - wait, ore + ore_robots * wait - price.ore_for_ore,
                   clay + clay_robots * wait, obsidian + obsidian_robots * wait, ore_robots + 1,
                   clay_robots, obsidian_robots, geodes);
    }
}

// Skips the words before the next number; 0 at the end of the input.
int next_number() {
    while (in.more()) {
        const std::string word = in.word();
        if ('0' <= word[0] && word[0] <= '9') return std::stoi(word);
    }
    return 0;
}

int main() {
    while (const int id = next_number()) {
        price = {next_number(), next_number(), next_number(),
                 next_number(), next_number(), next_number()};
        most_ore_robots = std::max(
            {price.ore_for_ore, price.ore_for_clay, price.ore_for_obsidian, price.ore_for_geode});
        most_geodes = 0;
        search(MINUTES, 0, 0, 0, 1, 0, 0, 0);
        out << id << " " << most_geodes << "\n";
    }
}
