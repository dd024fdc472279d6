// CSES 1193. BFS a level at a time, in "UDLR" order. A visited cell of the map is overwritten
// with the step that entered it, which is both the visited mark and the way back.
#include <algorithm>
#include <string>

#include "grid.h"

int main() {
    Grid grid;
    const int rows = in.number(), cols = in.number();
    grid.read(rows, cols, '#');
    char* cells = grid.cells.data();
    const int stride = grid.stride, start = grid.find('A'), goal = grid.find('B');
    cells[goal] = '.';

    std::vector<int> level{start}, following;
    for (size_t count = 1; count && cells[goal] == '.'; level.swap(following)) {
        int* const next = room(following, 4 * count);
        size_t found = 0;
        auto visit = [&](int cell, char step) {
            const char symbol = cells[cell];
            const bool fresh = symbol == '.';
            cells[cell] = symbol ^ (-fresh & ('.' ^ step));
            next[found] = cell;
            found += fresh;
        };
        for (size_t i = 0; i < count; ++i) {
            const int at = level[i];
            visit(at - stride, 'U'), visit(at + stride, 'D');
            visit(at - 1, 'L'), visit(at + 1, 'R');
        }
        count = found;
    }
    if (cells[goal] == '.') return out << "NO\n", 0;

    std::string route;
    for (int at = goal; at != start;) {
        const char step = cells[at];
        route += step;
        at -= step == 'U' ? -stride : step == 'D' ? stride : step == 'L' ? -1 : 1;
    }
    std::reverse(route.begin(), route.end());
    // A route can be longer than the buffer of `out`.
    printf("YES\n%zu\n%s\n", route.size(), route.c_str());
}
