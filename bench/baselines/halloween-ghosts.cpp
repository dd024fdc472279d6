// AOJ 1281. BFS over the places of the three ghosts, a byte each, with a flag for each state. Only
// corridor cells are numbered, and each has a list of the places that are at most a step away.
#include <cstring>

#include "io.h"

constexpr int MAX_CELLS = 16 * 16, GHOSTS = 3, WALL = -1;

int reach[MAX_CELLS][5], reach_count[MAX_CELLS];
bool seen[1 << 8 * GHOSTS];
int queue[14 * 14 * 14 * 14 * 14 * 14];  // the border is all wall

int state(int a, int b, int c) { return a << 16 | b << 8 | c; }

int fewest_steps(int places, int start, int goal) {
    memset(seen, false, state(places, 0, 0));
    int head = 0, tail = 0, steps = 0;
    seen[start] = true, queue[tail++] = start;
    for (; head < tail && !seen[goal]; ++steps) {
        for (const int level_end = tail; head < level_end && !seen[goal]; ++head) {
            const int a = queue[head] >> 16, b = queue[head] >> 8 & 0xFF, c = queue[head] & 0xFF;
            for (int i = 0; i < reach_count[a]; ++i) {
                const int to_a = reach[a][i];
                for (int j = 0; j < reach_count[b]; ++j) {
                    const int to_b = reach[b][j];
                    if (to_a == to_b || (to_a == b && to_b == a)) continue;
                    for (int k = 0; k < reach_count[c]; ++k) {
                        const int to_c = reach[c][k], to = state(to_a, to_b, to_c);
                        if (seen[to] || to_c == to_a || to_c == to_b) continue;
                        if ((to_a == c && to_c == a) || (to_b == c && to_c == b)) continue;
                        seen[to] = true, queue[tail++] = to;
                    }
                }
            }
        }
    }
    return seen[goal] ? steps : -1;
}

int main() {
    while (const int cols = in.number()) {
        const int rows = in.number();
        char house[MAX_CELLS];
        for (int row = 0; row < rows; ++row) in.word(house + row * cols, cols);
        int place_of[MAX_CELLS], places = 0, starts[GHOSTS] = {}, homes[GHOSTS] = {};
        for (int at = 0; at < rows * cols; ++at) {
            place_of[at] = house[at] == '#' ? WALL : places++;
            if (house[at] >= 'a') starts[house[at] - 'a'] = place_of[at];
            else if (house[at] >= 'A') homes[house[at] - 'A'] = place_of[at];
        }
        for (int at = 0; at < rows * cols; ++at) {
            const int place = place_of[at];
            if (place == WALL) continue;
            reach_count[place] = 0;
            for (const int step : {-cols, cols, -1, 1, 0})
                if (const int to = place_of[at + step]; to != WALL)
                    reach[place][reach_count[place]++] = to;
        }
        const int start = state(starts[0], starts[1], starts[2]);
        out << fewest_steps(places, start, state(homes[0], homes[1], homes[2])) << "\n";
    }
}
