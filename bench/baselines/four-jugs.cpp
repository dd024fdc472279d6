// Four jugs, each holding less than 128. BFS over the amounts at seven bits a jug, with one bit for
// each state that has been seen.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "io.h"

using Amounts = uint32_t;

constexpr int JUGS = 4, BITS = 7;

int fewest_moves(const int (&capacity)[JUGS], Amounts wanted) {
    std::vector<uint64_t> seen((1 << JUGS * BITS) / 64);
    std::vector<Amounts> level{0}, next;
    seen[0] = 1;
    auto reach = [&](Amounts state) {
        if (seen[state / 64] >> state % 64 & 1) return;
        seen[state / 64] |= uint64_t{1} << state % 64;
        next.push_back(state);
    };
    for (int moves = 0; !level.empty(); ++moves) {
        for (const Amounts state : level) {
            if (state == wanted) return moves;
            int water[JUGS];
            for (int jug = 0; jug < JUGS; ++jug) water[jug] = state >> BITS * jug & 127;
            for (int jug = 0; jug < JUGS; ++jug) {
                reach(state + ((capacity[jug] - water[jug]) << BITS * jug));
                if (!water[jug]) continue;
                reach(state - (water[jug] << BITS * jug));
                for (int into = 0; into < JUGS; ++into) {
                    if (into == jug) continue;
                    const int poured = std::min(water[jug], capacity[into] - water[into]);
                    reach(state - (poured << BITS * jug) + (poured << BITS * into));
                }
            }
        }
        level.swap(next), next.clear();
    }
    return -1;
}

int main() {
    int capacity[JUGS];
    for (int& most : capacity) most = in.number();
    Amounts wanted = 0;
    for (int jug = 0; jug < JUGS; ++jug) wanted |= in.number() << BITS * jug;
    out << fewest_moves(capacity, wanted) << "\n";
}
