// UVa 11198. BFS over rows of three bits a digit, counted from 0. The first digit follows from the
// others, so 21 bits index the table of rows that have been seen.
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "io.h"

constexpr int DIGITS = 8, ORDERS = 40'320;
constexpr int PRIMES = 1 << 2 | 1 << 3 | 1 << 5 | 1 << 7 | 1 << 11 | 1 << 13;
constexpr uint32_t SORTED = 076543210;

int partners[DIGITS];  // a bit for each digit that this one may dance with
uint64_t seen[(1 << 3 * (DIGITS - 1)) / 64];
uint32_t queue[ORDERS];

uint32_t before(int place) { return (1u << 3 * place) - 1; }

uint32_t removed(uint32_t row, int place) {
    return (row & before(place)) | (row >> 3 & ~before(place));
}

uint32_t inserted(uint32_t row, int place, int digit) {
    return (row & before(place)) | digit << 3 * place | (row & ~before(place)) << 3;
}

int fewest_dances(uint32_t start) {
    memset(seen, 0, sizeof seen);
    int head = 0, tail = 0;
    auto visit = [&](uint32_t row) {
        const uint32_t key = row >> 3;
        if (seen[key / 64] >> key % 64 & 1) return;
        seen[key / 64] |= uint64_t{1} << key % 64;
        queue[tail++] = row;
    };
    visit(start);
    for (int dances = 0; head < tail; ++dances) {
        for (const int level_end = tail; head < level_end; ++head) {
            const uint32_t row = queue[head];
            if (row == SORTED) return dances;
            int place_of[DIGITS];
            for (int place = 0; place < DIGITS; ++place) place_of[row >> 3 * place & 7] = place;
            for (int digit = 0; digit < DIGITS; ++digit) {
                const uint32_t rest = removed(row, place_of[digit]);
                for (int untried = partners[digit]; untried; untried &= untried - 1) {
                    int place = place_of[__builtin_ctz(untried)];
                    place -= place > place_of[digit];
                    visit(inserted(rest, place, digit));
                    visit(inserted(rest, place + 1, digit));
                }
            }
        }
    }
    return -1;
}

int main() {
    for (int number = 1; const int first = in.number(); ++number) {
        bool negative[DIGITS];
        uint32_t row = 0;
        for (int place = 0; place < DIGITS; ++place) {
            const int value = place ? in.number() : first, digit = abs(value) - 1;
            negative[digit] = value < 0;
            row |= digit << 3 * place;
        }
        memset(partners, 0, sizeof partners);
        for (int a = 0; a < DIGITS; ++a)
            for (int b = 0; b < DIGITS; ++b)
                if (negative[a] != negative[b] && PRIMES >> (a + b + 2) & 1) partners[a] |= 1 << b;
        out << "Case " << number << ": " << fewest_dances(row) << "\n";
    }
}
