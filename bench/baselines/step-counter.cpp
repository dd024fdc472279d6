// Advent of Code 2023, day 21. BFS by levels over a square of the repeated map that is wide enough
// for every walk. It adds up the levels that have the parity of the steps.
#include <string>
#include <vector>

#include "io.h"

int wrapped(int at, int size) { return (at % size + size) % size; }

// A square with the start in its middle: 1 for a rock, 0 for a plot.
std::vector<char> rocks_around_start(const std::vector<std::string>& garden, int side) {
    const int rows = garden.size(), cols = garden[0].size();
    int start_row = 0;
    while (garden[start_row].find('S') == std::string::npos) ++start_row;
    const int start_col = garden[start_row].find('S');
    std::vector<int> source(side);
    for (int col = 0; col < side; ++col) source[col] = wrapped(start_col + col - side / 2, cols);
    std::vector<char> rocks(static_cast<size_t>(side) * side);
    char* cell = rocks.data();
    for (int row = 0; row < side; ++row) {
        const char* line = garden[wrapped(start_row + row - side / 2, rows)].data();
        for (const int col : source) *cell++ = line[col] == '#';
    }
    return rocks;
}

int main() {
    const int steps = in.number(), side = 2 * steps + 3, start = side / 2 * (side + 1);
    std::vector<std::string> garden;
    while (in.more()) garden.push_back(in.word());
    std::vector<char> closed = rocks_around_start(garden, side);
    closed[start] = true;
    std::vector<int> level{start}, next;
    long long plots = 0;
    for (int taken = 0;; ++taken) {
        if (taken % 2 == steps % 2) plots += level.size();
        if (taken == steps) break;
        next.clear();
        for (const int at : level)
            for (const int to : {at - side, at + side, at - 1, at + 1})
                if (!closed[to]) closed[to] = true, next.push_back(to);
        level.swap(next);
    }
    out << plots << "\n";
}
