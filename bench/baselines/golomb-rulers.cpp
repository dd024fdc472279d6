// Golomb rulers. Backtracking over the marks from left to right, with the marks and the measured
// distances as bit masks, so that one shift gives all the distances to a new mark.
#include <cstdint>

#include "io.h"

int marks, length;

// Bit `d` of `behind` says that there is a mark `d` before the last one.
long long rulers(int placed, int last, uint64_t behind, uint64_t measured) {
    if (placed == marks) return 1;
    long long total = 0;
    for (int gap = 1; last + gap <= length; ++gap) {
        const uint64_t distances = behind << gap;
        if (!(distances & measured))
            total += rulers(placed + 1, last + gap, distances | 1, measured | distances);
    }
    return total;
}

int main() {
    marks = in.number(), length = in.number();
    out << rulers(1, 0, 1, 0) << "\n";
}
