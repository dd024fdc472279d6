// AtCoder ABC332 D. BFS over pairs of an order of the rows and an order of the columns. The orders
// are numbered once, with a table of where each swap leads.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <numeric>

#include "io.h"

constexpr int MAX_SIDE = 5, MAX_ORDERS = 120;
constexpr int STRIDE = 128;  // a state is its rows' order times this, plus its columns' order

using Order = std::array<int, MAX_SIDE>;
using Grid = int[MAX_SIDE][MAX_SIDE];

// By the length of the side, then the order's number.
Order orders[MAX_SIDE + 1][MAX_ORDERS];
int after_swap[MAX_SIDE + 1][MAX_ORDERS][MAX_SIDE - 1];

Grid start, goal;
int queue[MAX_ORDERS * MAX_ORDERS];
int8_t swaps_to[MAX_ORDERS * STRIDE];

void number_orders(int side) {
    Order order{}, *const sorted = orders[side];
    std::iota(order.begin(), order.begin() + side, 0);
    int count = 0;
    do sorted[count++] = order;
    while (std::next_permutation(order.begin(), order.begin() + side));
    for (int id = 0; id < count; ++id) {
        for (int i = 0; i + 1 < side; ++i) {
            order = sorted[id];
            std::swap(order[i], order[i + 1]);
            after_swap[side][id][i] = std::lower_bound(sorted, sorted + count, order) - sorted;
        }
    }
}

bool is_goal(const Order& rows, const Order& cols, int height, int width) {
    for (int r = 0; r < height; ++r)
        for (int c = 0; c < width; ++c)
            if (start[rows[r]][cols[c]] != goal[r][c]) return false;
    return true;
}

int fewest_swaps(int height, int width) {
    memset(swaps_to, -1, sizeof swaps_to);
    queue[0] = swaps_to[0] = 0;
    for (int head = 0, tail = 1; head < tail; ++head) {
        const unsigned state = queue[head], rows = state / STRIDE, cols = state % STRIDE;
        const int swaps = swaps_to[state];
        if (is_goal(orders[height][rows], orders[width][cols], height, width)) return swaps;
        auto visit = [&](int to) {
            if (swaps_to[to] < 0) swaps_to[to] = swaps + 1, queue[tail++] = to;
        };
        for (int r = 0; r + 1 < height; ++r) visit(after_swap[height][rows][r] * STRIDE + cols);
        for (int c = 0; c + 1 < width; ++c) visit(rows * STRIDE + after_swap[width][cols][c]);
    }
    return -1;
}

void read_grid(Grid& grid, int height, int width) {
    for (int r = 0; r < height; ++r)
        for (int c = 0; c < width; ++c) grid[r][c] = in.number();
}

int main() {
    for (int side = 2; side <= MAX_SIDE; ++side) number_orders(side);
    for (int cases = in.number(); cases--;) {
        const int height = in.number(), width = in.number();
        read_grid(start, height, width);
        read_grid(goal, height, width);
        out << fewest_swaps(height, width) << "\n";
    }
}
