// A robot in a store. BFS over a crossing and a facing, in flat arrays.
#include <string>
#include <vector>

#include "io.h"

// The crossings where the robot fits: those inside the store that touch no obstacle.
std::vector<char> read_crossings(int rows, int cols) {
    const int stride = cols + 1;
    std::vector<char> fits((rows + 1) * stride);
    for (int row = 1; row < rows; ++row)
        for (int col = 1; col < cols; ++col) fits[row * stride + col] = true;
    for (int row = 0; row < rows; ++row) {
        for (int at = row * stride; at < row * stride + cols; ++at) {
            if (!in.number()) continue;
            fits[at] = fits[at + 1] = fits[at + stride] = fits[at + stride + 1] = false;
        }
    }
    return fits;
}

int read_crossing(int stride) {
    const int row = in.number(), col = in.number();
    return row * stride + col;
}

// A state is 4 * crossing + facing, clockwise from north.
int least_time(const std::vector<char>& fits, int stride, int start_state, int goal) {
    const int ahead[4] = {-stride, 1, stride, -1};
    std::vector<int> seconds(4 * fits.size(), -1), queue;
    queue.reserve(seconds.size());
    seconds[start_state] = 0, queue.push_back(start_state);
    for (size_t head = 0; head < queue.size(); ++head) {
        const int state = queue[head], at = state >> 2, facing = state & 3, now = seconds[state];
        if (at == goal) return now;
        auto visit = [&](int to) {
            if (seconds[to] < 0) seconds[to] = now + 1, queue.push_back(to);
        };
        for (int metres = 1; metres <= 3 && fits[at + metres * ahead[facing]]; ++metres)
            visit(state + 4 * metres * ahead[facing]);
        visit(4 * at + ((facing + 1) & 3)), visit(4 * at + ((facing + 3) & 3));
    }
    return -1;
}

int main() {
    while (const int rows = in.number()) {
        const int cols = in.number(), stride = cols + 1;
        const std::vector<char> fits = read_crossings(rows, cols);
        const int start = read_crossing(stride), goal = read_crossing(stride);
        const int facing = std::string("nesw").find(in.word()[0]);
        out << least_time(fits, stride, 4 * start + facing, goal) << "\n";
    }
}
