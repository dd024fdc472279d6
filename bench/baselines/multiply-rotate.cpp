// AtCoder ABC235 D. BFS over the numbers below a million, in a flat array. After each case, only
// the entries that it reached are cleared.
#include "io.h"

constexpr int LIMIT = 1'000'000;

// `depth` is one more than the moves to a number, and 0 for one that has not been seen.
int depth[LIMIT], queue[LIMIT];

int rotated(int number) {
    int place = 10;
    while (place * 10 <= number) place *= 10;
    return number / 10 + number % 10 * place;
}

int fewest_moves(long long factor, int goal) {
    int tail = 0;
    queue[tail++] = 1, depth[1] = 1;
    for (int head = 0; head < tail && !depth[goal]; ++head) {
        const int number = queue[head];
        auto reach = [&](int to) {
            if (!depth[to]) depth[to] = depth[number] + 1, queue[tail++] = to;
        };
        if (number * factor < LIMIT) reach(static_cast<int>(number * factor));
        if (number >= 10 && number % 10) reach(rotated(number));
    }
    const int moves = depth[goal] - 1;
    while (tail) depth[queue[--tail]] = 0;
    return moves;
}

int main() {
    for (int cases = in.number(); cases--;) {
        const int factor = in.number(), goal = in.number();
        out << fewest_moves(factor, goal) << "\n";
    }
}
