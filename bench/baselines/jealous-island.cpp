// Jealous couples and an island. BFS by levels, with a hash set. A party is a byte of husbands and
// above it a byte of wives. A state is the parties on the three shores, then the boat's shore.
#include <cstdint>
#include <vector>

#include "io.h"
#include "key_set.h"

constexpr int SHORES = 3, FAR_BANK = 2, PARTY_BITS = 16, BOAT_SHIFT = SHORES * PARTY_BITS;

uint32_t party_on(uint64_t state, int shore) { return state >> PARTY_BITS * shore & 0xFFFF; }

// Either no man is there, or every wife has her husband.
bool calm(uint32_t party) { return !(party & 0xFF) || !(party >> 8 & ~party); }

int fewest_crossings(int couples) {
    const uint32_t everyone = ((1 << couples) - 1) * 0x101;
    KeySet seen(12);
    seen.add(everyone);
    std::vector<uint64_t> level{everyone}, next;
    for (int crossings = 1; !level.empty(); ++crossings) {
        next.clear();
        for (const uint64_t state : level) {
            const int boat = state >> BOAT_SHIFT;
            const uint32_t here = party_on(state, boat);
            // The crew is the lowest bit of each mask: one person, when they are the same.
            for (uint32_t first = here; first; first &= first - 1)
                for (uint32_t second = first; second; second &= second - 1) {
                    const uint64_t crew = (first & -first) | (second & -second);
                    if (!calm(crew) || !calm(here ^ crew)) continue;
                    for (int to = 0; to < SHORES; ++to) {
                        if (to == boat || !calm(party_on(state, to) | crew)) continue;
                        const uint64_t after = state ^ crew << PARTY_BITS * boat ^
                                               crew << PARTY_BITS * to ^
                                               static_cast<uint64_t>(boat ^ to) << BOAT_SHIFT;
                        if (party_on(after, FAR_BANK) == everyone) return crossings;
                        if (seen.add(after)) next.push_back(after);
                    }
                }
        }
        level.swap(next);
    }
    return -1;
}

int main() {
    while (in.more()) out << fewest_crossings(in.number()) << "\n";
}
