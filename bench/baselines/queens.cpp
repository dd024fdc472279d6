// HDU 2553. Backtracking over bit masks. The first queen stays in one half of its row, since
// the other half holds the mirror images.
#include "io.h"

static long long placements(unsigned options, unsigned free, unsigned rising, unsigned falling) {
    long long total = 0;
    for (; options; options &= options - 1) {
        const unsigned queen = options & -options, rest = free ^ queen;
        const unsigned up = (rising | queen) << 1, down = (falling | queen) >> 1;
        const unsigned onward = rest & ~(up | down);
        if (onward) total += placements(onward, rest, up, down);
        else total += !rest;
    }
    return total;
}

int main() {
    while (const int n = in.number()) {
        const unsigned all = (1u << n) - 1, half = (1u << n / 2) - 1, middle = (n & 1u) << n / 2;
        out << 2 * placements(half, all, 0, 0) + placements(middle, all, 0, 0) << "\n";
    }
}
