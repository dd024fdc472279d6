// POJ 2676. Backtracking over the blanks in reading order, lowest digit first, with a mask of the
// digits used in each row, column and box.
#include "io.h"

constexpr int SIDE = 9, ALL_DIGITS = (1 << SIDE) - 1;

struct Cell {
    int row, col, box;
};

char board[SIDE][SIDE + 1];
int in_row[SIDE], in_col[SIDE], in_box[SIDE];
Cell blanks[SIDE * SIDE];
int blank_count;

bool fill_from(int filled) {
    if (filled == blank_count) return true;
    const Cell& cell = blanks[filled];
    int &row = in_row[cell.row], &col = in_col[cell.col], &box = in_box[cell.box];
    for (int fitting = ALL_DIGITS & ~(row | col | box); fitting; fitting &= fitting - 1) {
        const int digit = fitting & -fitting;
        row ^= digit, col ^= digit, box ^= digit;
        if (fill_from(filled + 1)) {
            board[cell.row][cell.col] = static_cast<char>('1' + __builtin_ctz(digit));
            return true;
        }
        row ^= digit, col ^= digit, box ^= digit;
    }
    return false;
}

void read_board() {
    blank_count = 0;
    for (int i = 0; i < SIDE; ++i) in_row[i] = in_col[i] = in_box[i] = 0;
    for (int row = 0; row < SIDE; ++row) {
        in.word(board[row], SIDE);
        for (int col = 0; col < SIDE; ++col) {
            const int box = row / 3 * 3 + col / 3;
            if (board[row][col] == '0') {
                blanks[blank_count++] = {row, col, box};
            } else {
                const int digit = 1 << (board[row][col] - '1');
                in_row[row] |= digit, in_col[col] |= digit, in_box[box] |= digit;
            }
        }
    }
}

int main() {
    for (int cases = in.number(); cases--;) {
        read_board();
        fill_from(0);
        for (const char* row : board) out << row << "\n";
    }
}
