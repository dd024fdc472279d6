// Langford's problem. Backtracking over a bit mask of the empty places, largest pair first. A row
// and its mirror image are both found, and the count is halved.
#include "io.h"

// The ways to fill `empty` with the pairs of 1 to `largest`.
long long count_rows(int largest, unsigned empty) {
    if (!largest) return 1;
    const int distance = largest + 1;
    long long rows = 0;
    for (unsigned fits = empty & empty >> distance; fits; fits &= fits - 1) {
        const unsigned first = fits & -fits;
        rows += count_rows(largest - 1, empty ^ first ^ first << distance);
    }
    return rows;
}

int main() {
    const int pairs = in.number();
    out << count_rows(pairs, (1ull << 2 * pairs) - 1) / 2 << "\n";
}
