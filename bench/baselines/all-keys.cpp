// LeetCode 864. BFS over a cell and a bit mask of the keys held, with one bit for each pair that
// has been seen. The maze has a wall all round it, and its keys are the first letters.
#include <algorithm>
#include <string>
#include <vector>

#include "io.h"

struct Walker {
    int at, held;
};

static int fewest_steps(const std::string& maze, int cols) {
    const int keys = std::count_if(maze.begin(), maze.end(), [](char tile) { return tile >= 'a'; });
    if (!keys) return 0;
    const int start = maze.find('@'), every_key = (1 << keys) - 1;
    const int offsets[4] = {-cols, cols, -1, 1};
    const size_t cells = maze.size();

    std::vector<bool> seen(cells << keys);
    seen[start] = true;
    std::vector<Walker> level{{start, 0}}, next;
    for (int steps = 1; !level.empty(); ++steps) {
        for (const Walker walker : level) {
            for (const int offset : offsets) {
                const int to = walker.at + offset, tile = maze[to];
                if (tile == '#') continue;
                int held = walker.held;
                if (tile >= 'a') {
                    held |= 1 << (tile - 'a');
                    if (held == every_key) return steps;
                } else if (tile >= 'A' && !(held >> (tile - 'A') & 1)) {
                    continue;
                }
                const size_t state = held * cells + to;
                if (!seen[state]) seen[state] = true, next.push_back({to, held});
            }
        }
        level.swap(next), next.clear();
    }
    return -1;
}

int main() {
    std::string maze = in.word();
    const int cols = maze.size();
    while (in.more()) maze += in.word();
    out << fewest_steps(maze, cols) << "\n";
}
