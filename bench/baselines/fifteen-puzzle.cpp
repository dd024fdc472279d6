// Korf's IDA*: the Manhattan distance is updated by table, and no slide undoes the last one.
#include <cstdint>
#include <cstdlib>
#include <initializer_list>

#include "io.h"

struct Neighbours {
    int count, places[4];
};

static int tiles[16];
static Neighbours onward[16][17];  // by the gap and where it just was; 16 for nowhere
static int8_t distance[16][16];    // by tile and place

// `detours` is how many more slides may take a tile away from its home.
static bool solve(int gap, int before, int estimate, int detours) {
    if (!estimate) return true;
    const Neighbours& options = onward[gap][before];
    for (int i = 0; i < options.count; ++i) {
        const int from = options.places[i], tile = tiles[from];
        const int change = distance[tile][gap] - distance[tile][from];
        const int left = detours - (change > 0);
        if (left < 0) continue;
        tiles[gap] = tile;
        if (solve(from, gap, estimate + change, left)) return true;
        tiles[from] = tile;
    }
    return false;
}

int main() {
    for (int a = 0; a < 16; ++a)
        for (int b = 0; b < 16; ++b) distance[a][b] = abs(a / 4 - b / 4) + abs(a % 4 - b % 4);
    for (int gap = 0; gap < 16; ++gap) {
        for (int before = 0; before <= 16; ++before) {
            Neighbours& options = onward[gap][before];
            for (const int place : {gap - 4, gap + 4, gap - 1, gap + 1}) {
                if (place >= 0 && place < 16 && distance[gap][place] == 1 && place != before)
                    options.places[options.count++] = place;
            }
        }
    }

    while (in.more()) {
        int gap = 0, estimate = 0, detours = 0;
        for (int place = 0; place < 16; ++place) {
            tiles[place] = in.number();
            if (tiles[place]) estimate += distance[tiles[place]][place];
            else gap = place;
        }
        while (!solve(gap, 16, estimate, detours)) ++detours;
        out << estimate + 2 * detours << "\n";
    }
}
