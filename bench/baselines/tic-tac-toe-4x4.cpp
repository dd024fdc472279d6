// Tic-tac-toe on a 4 by 4 board. Negamax over bit masks, remembered in a table indexed by the board
// in base 3. A position is left at its first winning move; there is no other alpha-beta pruning.
#include <algorithm>

#include "io.h"

using Cells = unsigned;

constexpr Cells BOARD = 0xFFFF;
constexpr Cells LINES[] = {0x000F, 0x00F0, 0x0F00, 0xF000, 0x1111,
                           0x2222, 0x4444, 0x8888, 0x8421, 0x1248};
constexpr int CODES = 43'046'721;  // 3 to the 16th
constexpr int X = 1, O = 2;

static bool has_line[BOARD + 1];
static int weight[16];     // of a cell in the code
static char known[CODES];  // a value plus 2, or 0

// 1, 0 or -1, for the player to move.
int value(Cells mine, Cells theirs, int code, int player) {
    if (has_line[theirs]) return -1;
    Cells empty = BOARD & ~(mine | theirs);
    if (!empty) return 0;
    if (known[code]) return known[code] - 2;
    int best = -1;
    for (; empty && best < 1; empty &= empty - 1) {
        const int after = code + player * weight[__builtin_ctz(empty)];
        best = std::max(best, -value(theirs, mine | (empty & -empty), after, X + O - player));
    }
    known[code] = best + 2;
    return best;
}

int main() {
    for (Cells cells = 0; cells <= BOARD; ++cells)
        for (const Cells line : LINES) has_line[cells] |= (cells & line) == line;

    char board[16];
    for (int row = 0; row < 4; ++row) in.word(board + 4 * row, 4);
    Cells crosses = 0, noughts = 0;
    int code = 0;
    for (int at = 0; at < 16; ++at) {
        weight[at] = at ? 3 * weight[at - 1] : 1;
        if (board[at] == 'x') crosses |= 1 << at, code += X * weight[at];
        if (board[at] == 'o') noughts |= 1 << at, code += O * weight[at];
    }
    out << value(crosses, noughts, code, X) << "\n";
}
