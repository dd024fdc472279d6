// Advent of Code 2024, day 6. Walks the patrol again for an obstacle on each visited cell. Only the
// turns are recorded, each stamped with that obstacle, so nothing is cleared between walks.
#include <string>
#include <vector>

#include "io.h"

constexpr char OUTSIDE = 0;

std::vector<char> lab;
int ahead[4];  // by facing, clockwise from up

std::vector<int> visited_cells(int start) {
    std::vector<int> cells;
    std::vector<char> seen(lab.size());
    for (int at = start, facing = 0; lab[at] != OUTSIDE;) {
        if (!seen[at]) seen[at] = true, cells.push_back(at);
        if (lab[at + ahead[facing]] == '#') facing = (facing + 1) & 3;
        else at += ahead[facing];
    }
    return cells;
}

bool is_trapped(int start, int obstacle, std::vector<int>& turned) {
    for (int at = start, facing = 0;; facing = (facing + 1) & 3) {
        for (const int step = ahead[facing]; lab[at + step] != '#'; at += step)
            if (lab[at + step] == OUTSIDE) return false;
        if (turned[4 * at + facing] == obstacle) return true;
        turned[4 * at + facing] = obstacle;
    }
}

int main() {
    std::vector<std::string> lines;
    while (in.more()) lines.push_back(in.word());
    const int rows = lines.size(), cols = lines[0].size(), stride = cols + 2;
    lab.assign((rows + 2) * stride, OUTSIDE);
    for (int row = 0; row < rows; ++row) lines[row].copy(&lab[(row + 1) * stride + 1], cols);
    ahead[0] = -stride, ahead[1] = 1, ahead[2] = stride, ahead[3] = -1;
    int start = 0;
    while (lab[start] != '^') ++start;

    const std::vector<int> cells = visited_cells(start);
    std::vector<int> turned(4 * lab.size(), -1);
    int traps = 0;
    for (const int cell : cells) {
        if (cell == start) continue;
        lab[cell] = '#';
        traps += is_trapped(start, cell, turned);
        lab[cell] = '.';
    }
    out << static_cast<int>(cells.size()) << "\n" << traps << "\n";
}
