// Othello. Full negamax on bitboards, without alpha-beta. A table keeps the latest position for
// each hash.
#include <algorithm>
#include <cstdint>

#include "io.h"

using Cells = uint64_t;

constexpr int SIDE = 8, TABLE_BITS = 21, NO_MOVE = -99;
constexpr Cells INNER_COLUMNS = 0x7E7E7E7E7E7E7E7E;

struct Entry {
    Cells mine, theirs;
    int lead;
} table[1 << TABLE_BITS];

template <int STEP>
Cells shifted(Cells cells) {
    if constexpr (STEP > 0) return cells << STEP;
    else return cells >> -STEP;
}

template <int STEP>
inline Cells captured(Cells disc, Cells mine, Cells theirs) {
    if (STEP != SIDE && STEP != -SIDE) theirs &= INNER_COLUMNS;  // so that no run wraps round
    Cells run = 0, at = shifted<STEP>(disc);
    for (; at & theirs; at = shifted<STEP>(at)) run |= at;
    return at & mine ? run : 0;
}

template <int... STEPS>
inline Cells captured_along(Cells disc, Cells mine, Cells theirs) {
    return (... | (captured<STEPS>(disc, mine, theirs) | captured<-STEPS>(disc, mine, theirs)));
}

// The final lead of the side to move.
int lead(Cells mine, Cells theirs, bool after_pass) {
    const uint64_t hash = mine * 0x9E3779B97F4A7C15 ^ (theirs ^ theirs >> 29) * 0xC2B2AE3D27D4EB4F;
    Entry& entry = table[hash >> (64 - TABLE_BITS)];
    if (entry.mine == mine && entry.theirs == theirs) return entry.lead;
    int best = NO_MOVE;
    for (Cells empty = ~(mine | theirs); empty; empty &= empty - 1) {
        const Cells disc = empty & -empty;
        if (const Cells won = captured_along<1, SIDE, SIDE - 1, SIDE + 1>(disc, mine, theirs))
            best = std::max(best, -lead(theirs ^ won, mine | won | disc, false));
    }
    if (best == NO_MOVE)
        best = after_pass ? __builtin_popcountll(mine) - __builtin_popcountll(theirs)
                          : -lead(theirs, mine, true);
    entry = {mine, theirs, best};
    return best;
}

int main() {
    Cells crosses = 0, noughts = 0;
    for (int at = 0; at < SIDE * SIDE; ++at) {
        char symbol = '.';
        in.word(&symbol, 1);
        crosses |= Cells{symbol == 'X'} << at;
        noughts |= Cells{symbol == 'O'} << at;
    }
    out << lead(crosses, noughts, false) << "\n";
}
