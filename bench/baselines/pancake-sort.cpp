// Pancake sorting. BFS over stacks of four bits a pancake, kept in an open-addressed table. Each
// reversed prefix is built from the one before it.
#include <cstdint>
#include <vector>

#include "io.h"
#include "key_set.h"

using Stack = uint64_t;

int fewest_flips(int n, Stack start, Stack sorted) {
    if (start == sorted) return 0;
    KeySet seen(20);
    seen.add(start);
    std::vector<Stack> level{start}, next;
    for (int flips = 1;; ++flips) {
        for (const Stack stack : level) {
            Stack reversed = stack & 15;
            for (int count = 2; count <= n; ++count) {
                reversed = reversed << 4 | (stack >> 4 * (count - 1) & 15);
                const Stack flipped = stack >> 4 * count << 4 * count | reversed;
                if (flipped == sorted) return flips;
                if (seen.add(flipped)) next.push_back(flipped);
            }
        }
        level.swap(next), next.clear();
    }
}

int main() {
    for (int cases = in.number(); cases--;) {
        const int n = in.number();
        Stack start = 0, sorted = 0;
        for (int i = 0; i < n; ++i) {
            start |= Stack(in.number()) << 4 * i;
            sorted |= Stack(i + 1) << 4 * i;
        }
        out << fewest_flips(n, start, sorted) << "\n";
    }
}
