// Advent of Code 2016, day 11. BFS by levels, with a hash set. A pair takes four bits, for the
// floors of its generator and its chip. The pairs are interchangeable, so a state has them sorted.
#include <cstdint>
#include <vector>

#include "io.h"
#include "key_set.h"

constexpr int MAX_PAIRS = 15, FLOORS = 4, LIFT_SHIFT = 4 * MAX_PAIRS;
constexpr int GENERATOR = FLOORS, CHIP = 1;  // what going up a floor adds to the item's pair
constexpr uint64_t NONZERO = uint64_t{1} << 63;

struct Item {
    int pair, kind;
};

inline uint64_t packed(const int* pairs, int count, int lift) {
    int sorted[MAX_PAIRS];
    for (int i = 0; i < count; ++i) {
        int at = i;
        for (; at && sorted[at - 1] > pairs[i]; --at) sorted[at] = sorted[at - 1];
        sorted[at] = pairs[i];
    }
    uint64_t state = NONZERO | static_cast<uint64_t>(lift) << LIFT_SHIFT;
    for (int i = 0; i < count; ++i) state |= static_cast<uint64_t>(sorted[i]) << 4 * i;
    return state;
}

int generator_floor(int pair) { return pair >> 2; }
int chip_floor(int pair) { return pair & 3; }

inline bool safe(const int* pairs, int count) {
    int generators = 0, lone_chips = 0;  // a bit for each floor
    for (int i = 0; i < count; ++i) {
        const int generator = 1 << generator_floor(pairs[i]);
        generators |= generator;
        lone_chips |= 1 << chip_floor(pairs[i]) & ~generator;
    }
    return !(generators & lone_chips);
}

int fewest_rides(uint64_t start, int count) {
    const uint64_t all_on_top = (uint64_t{1} << 4 * count) - 1;
    KeySet seen(12);
    seen.add(start);
    std::vector<uint64_t> level{start}, next;
    for (int rides = 0; !level.empty(); ++rides) {
        next.clear();
        for (const uint64_t state : level) {
            if ((state & all_on_top) == all_on_top) return rides;
            const int lift = state >> LIFT_SHIFT & 3;
            int pairs[MAX_PAIRS], items = 0;
            Item here[2 * MAX_PAIRS];
            for (int i = 0; i < count; ++i) {
                pairs[i] = state >> 4 * i & 15;
                if (generator_floor(pairs[i]) == lift) here[items++] = {i, GENERATOR};
                if (chip_floor(pairs[i]) == lift) here[items++] = {i, CHIP};
            }
            auto carry = [&](int item, int up) { pairs[here[item].pair] += up * here[item].kind; };
            for (const int up : {1, -1}) {
                if (lift + up < 0 || lift + up >= FLOORS) continue;
                for (int first = 0; first < items; ++first) {
                    carry(first, up);
                    for (int second = first; second < items; ++second) {
                        const int second_up = second == first ? 0 : up;
                        carry(second, second_up);
                        if (safe(pairs, count)) {
                            const uint64_t after = packed(pairs, count, lift + up);
                            if (seen.add(after)) next.push_back(after);
                        }
                        carry(second, -second_up);
                    }
                    carry(first, -up);
                }
            }
        }
        level.swap(next);
    }
    return -1;
}

int main() {
    const int count = in.number();
    int pairs[MAX_PAIRS];
    for (int i = 0; i < count; ++i) {
        const int generator = in.number(), chip = in.number();
        pairs[i] = generator * GENERATOR + chip * CHIP;
    }
    out << fewest_rides(packed(pairs, count, 0), count) << "\n";
}
