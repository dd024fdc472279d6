// HDU 1010. Backtracking, which drops a path when the time left is less than the Manhattan distance
// to the door, or differs from it by an odd number.
#include <cstdlib>
#include <cstring>

#include "io.h"

constexpr int MAX_SIDE = 7, STRIDE = MAX_SIDE + 2, CELLS = STRIDE * STRIDE;

bool firm[CELLS];
int to_door[CELLS];

bool escapes(int at, int seconds) {
    firm[at] = false;
    for (const int step : {-STRIDE, STRIDE, -1, 1}) {
        const int to = at + step;
        if (!firm[to]) continue;
        const int slack = seconds - 1 - to_door[to];
        if (slack < 0 || slack & 1) continue;
        if (to_door[to] == 0 ? slack == 0 : escapes(to, seconds - 1)) return true;
    }
    firm[at] = true;
    return false;
}

int main() {
    while (const int rows = in.number()) {
        const int cols = in.number(), seconds = in.number();
        char maze[CELLS];
        memset(maze, 'X', sizeof maze);
        for (int row = 1; row <= rows; ++row) in.word(maze + row * STRIDE + 1, cols);
        int start = 0, door = 0;
        for (int at = 0; at < CELLS; ++at) {
            firm[at] = maze[at] != 'X';
            if (maze[at] == 'S') start = at;
            if (maze[at] == 'D') door = at;
        }
        for (int at = 0; at < CELLS; ++at)
            to_door[at] = abs(at / STRIDE - door / STRIDE) + abs(at % STRIDE - door % STRIDE);
        out << (escapes(start, seconds) ? "YES\n" : "NO\n");
    }
}
