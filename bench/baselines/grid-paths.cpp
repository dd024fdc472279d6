// CSES 1625. Backtracking over a bit mask of the free squares, eight to a row so that the spare
// column is a wall. It prunes a path that ends early or cuts the free squares in two.
#include <cstdint>

#include "io.h"
#include "whole_input.h"

using Squares = uint64_t;

// The squares round one at bit 8, so that a single shift lines the board up with them.
constexpr unsigned UP = 1, LEFT = 1 << 7, RIGHT = 1 << 9, DOWN = 1 << 16;
constexpr unsigned AROUND = UP | LEFT | RIGHT | DOWN;

static unsigned allowed[49];  // by step
static int finish;

static long long paths(int at, unsigned options, Squares free, const unsigned* plan) {
    long long total = 0;
    for (; options; options &= options - 1) {
        const int to = at + __builtin_ctz(options) - 8;
        const Squares rest = free ^ Squares{1} << to;
        if (to == finish) {
            total += !rest;
            continue;
        }
        const unsigned open = rest >> (to - 8) & AROUND;
        if (open == (UP | DOWN) || open == (LEFT | RIGHT)) continue;
        if (const unsigned onward = open & *plan) total += paths(to, onward, rest, plan + 1);
    }
    return total;
}

int main() {
    int steps = 0, size = 2;
    for (const char letter : whole_input()) {
        if (letter <= ' ' || steps == 48) continue;
        allowed[steps++] = letter == 'U'   ? UP
                           : letter == 'D' ? DOWN
                           : letter == 'L' ? LEFT
                           : letter == 'R' ? RIGHT
                                           : AROUND;
    }
    while (size * size - 1 < steps) ++size;

    const int start = 8;  // the first row of the mask is a wall too
    finish = 8 * size;
    Squares free = 0;
    for (int row = 1; row <= size; ++row) free |= ((Squares{1} << size) - 1) << 8 * row;
    free ^= Squares{1} << start;
    out << paths(start, allowed[0] & (RIGHT | DOWN), free, allowed + 1) << "\n";
}
