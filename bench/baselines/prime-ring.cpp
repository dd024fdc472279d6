// UVa 524. Backtracking, smallest number first, with a bit mask of the unused numbers and one for
// each number of those that may stand beside it.
#include "io.h"

constexpr int MAX_SIZE = 16;
constexpr int PRIMES[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31};

int size, ring[MAX_SIZE];
unsigned neighbours[MAX_SIZE + 1];

void print_ring() {
    char line[3 * MAX_SIZE + 1], *end = line;
    for (int i = 0; i < size; ++i) {
        if (ring[i] > 9) *end++ = '1';
        *end++ = static_cast<char>('0' + ring[i] % 10);
        *end++ = ' ';
    }
    end[-1] = '\n', *end = '\0';
    out << line;
}

void extend(int placed, unsigned unused) {
    const unsigned allowed = neighbours[ring[placed - 1]];
    if (!unused && allowed >> 1 & 1) print_ring();
    for (unsigned left = unused & allowed; left; left &= left - 1) {
        ring[placed] = __builtin_ctz(left);
        extend(placed + 1, unused ^ (left & -left));
    }
}

int main() {
    for (int number = 1; number <= MAX_SIZE; ++number)
        for (const int prime : PRIMES)
            if (prime > number) neighbours[number] |= 1u << (prime - number);

    ring[0] = 1;
    for (int id = 1; in.more(); ++id) {
        size = in.number();
        out << (id > 1 ? "\nCase " : "Case ") << id << ":\n";
        extend(1, (2u << size) - 4);  // 2 to size
    }
}
