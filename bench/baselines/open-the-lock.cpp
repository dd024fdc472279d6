// LeetCode 752, with six wheels. BFS over the codes as numbers, in flat arrays. A dead end is
// marked as seen from the start.
#include <cstring>

#include "io.h"

constexpr int CODES = 1'000'000;

static bool seen[CODES];
static int queue[CODES];

int fewest_spins(int target) {
    int size = 0;
    auto reach = [&](int code) {
        if (!seen[code]) seen[code] = true, queue[size++] = code;
    };
    seen[0] = true, queue[size++] = 0;
    for (int at = 0, spins = 0; at < size; ++spins) {
        for (const int level_end = size; at < level_end; ++at) {
            const int code = queue[at];
            if (code == target) return spins;
            for (int unit = 1, rest = code; unit < CODES; unit *= 10, rest /= 10) {
                const int digit = rest % 10;
                const int up = digit == 9 ? code - 9 * unit : code + unit;
                const int down = digit == 0 ? code + 9 * unit : code - unit;
                reach(up), reach(down);
            }
        }
    }
    return -1;
}

int main() {
    for (int cases = in.number(); cases--;) {
        const int target = in.number();
        memset(seen, 0, sizeof seen);
        for (int dead_ends = in.number(); dead_ends--;) seen[in.number()] = true;
        out << fewest_spins(target) << "\n";
    }
}
