// Top Spin. BFS by levels over loops of four bits a disc. The loops that have been seen are in a
// hash table with room for every permutation, so it never grows.
#include <cstdint>
#include <vector>

#include "io.h"

std::vector<uint64_t> seen;  // open addressing, with 0 for an empty slot
int seen_bits;

void clear_seen(int discs) {
    uint64_t orders = 1;
    for (int disc = 2; disc <= discs; ++disc) orders *= disc;
    for (seen_bits = 4; uint64_t{1} << seen_bits < orders + orders / 10;) ++seen_bits;
    seen.assign(size_t{1} << seen_bits, 0);
}

// True if the loop is new.
inline bool add(uint64_t loop) {
    size_t at = loop * 0x9E3779B97F4A7C15 >> (64 - seen_bits);
    for (; seen[at]; at = (at + 1) & (seen.size() - 1))
        if (seen[at] == loop) return false;
    seen[at] = loop;
    return true;
}

uint64_t spun(uint64_t loop) {
    const uint64_t outer = (loop & 0xF) << 12 | (loop >> 12 & 0xF);
    const uint64_t inner = (loop & 0xF0) << 4 | (loop >> 4 & 0xF0);
    return (loop & ~uint64_t{0xFFFF}) | outer | inner;
}

int fewest_moves(int discs, uint64_t start, uint64_t goal) {
    if (start == goal) return 0;
    const int last = 4 * (discs - 1);
    const uint64_t all = (uint64_t{1} << 4 * discs) - 1;
    clear_seen(discs);
    add(start);
    std::vector<uint64_t> level{start}, next;
    for (int moves = 1; !level.empty(); ++moves) {
        next.clear();
        for (const uint64_t loop : level) {
            const uint64_t left = loop >> 4 | (loop & 0xF) << last;
            const uint64_t right = (loop << 4 & all) | loop >> last;
#pragma GCC unroll 3
            for (const uint64_t to : {left, right, spun(loop)}) {
                if (to == goal) return moves;
                if (add(to)) next.push_back(to);
            }
        }
        level.swap(next);
    }
    return -1;
}

int main() {
    for (int cases = in.number(); cases--;) {
        const int discs = in.number();
        uint64_t start = 0, goal = 0;
        for (int i = 0; i < discs; ++i) {
            start |= static_cast<uint64_t>(in.number()) << 4 * i;
            goal |= static_cast<uint64_t>(i + 1) << 4 * i;
        }
        out << fewest_moves(discs, start, goal) << "\n";
    }
}
