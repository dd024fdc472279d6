// Costas arrays. Backtracking row by row. The vectors in use are a bit mask for each difference of
// rows, and shifting those masks gives the columns that a row cannot take.
#include <cstdint>

#include "io.h"

constexpr int MAX_SIDE = 16;

int side, dot[MAX_SIDE];
uint32_t vectors[MAX_SIDE];  // by the difference of rows: bit MAX_SIDE + the difference of columns

void toggle_vectors(int row, int col) {
    for (int above = 0; above < row; ++above)
        vectors[row - above] ^= 1u << (MAX_SIDE + col - dot[above]);
}

long long arrays(int row, uint32_t free_cols) {
    if (row == side) return 1;
    uint32_t allowed = free_cols;
    for (int above = 0; above < row; ++above)
        allowed &= ~(uint64_t{vectors[row - above]} << dot[above] >> MAX_SIDE);
    long long total = 0;
    for (; allowed; allowed &= allowed - 1) {
        const int col = dot[row] = __builtin_ctz(allowed);
        toggle_vectors(row, col);
        total += arrays(row + 1, free_cols ^ 1 << col);
        toggle_vectors(row, col);
    }
    return total;
}

int main() {
    side = in.number();
    out << arrays(0, (1 << side) - 1) << "\n";
}
