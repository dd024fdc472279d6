// AtCoder ABC354 E. DFS over bit masks of the cards on the table, remembered in a flat array. A
// position is left at its first winning move.
#include <cstdint>
#include <cstring>

#include "io.h"

constexpr int MAX_CARDS = 18;

enum Outcome : uint8_t { UNKNOWN, WIN, LOSS };  // for the player to move

Outcome known[1 << MAX_CARDS];
int partners[MAX_CARDS];  // the earlier cards with the same front or the same back

bool wins(int table) {
    if (known[table]) return known[table] == WIN;
    for (int cards = table; cards; cards &= cards - 1) {
        const int rest = table ^ (cards & -cards);
        for (int alike = partners[__builtin_ctz(cards)] & table; alike; alike &= alike - 1) {
            if (wins(rest ^ (alike & -alike))) continue;
            known[table] = WIN;
            return true;
        }
    }
    known[table] = LOSS;
    return false;
}

int main() {
    for (int cases = in.number(); cases--;) {
        const int cards = in.number();
        int front[MAX_CARDS], back[MAX_CARDS];
        for (int i = 0; i < cards; ++i) {
            front[i] = in.number(), back[i] = in.number();
            partners[i] = 0;
            for (int j = 0; j < i; ++j)
                if (front[i] == front[j] || back[i] == back[j]) partners[i] |= 1 << j;
        }
        memset(known, UNKNOWN, 1 << cards);
        out << (wins((1 << cards) - 1) ? "Takahashi\n" : "Aoki\n");
    }
}
