// A 2 by 2 king among pawns. BFS over the king's top left square and the two open squares, with a
// bit for each state.
#include <utility>
#include <vector>

#include "grid.h"
#include "io.h"

struct State {
    short king, first, second;  // the open squares are in reading order
};

int fewest_slides(const Grid& frame) {
    const int down = frame.stride, goal = down;
    const size_t size = frame.size();
    const char* const cells = frame.cells.data();
    std::vector<bool> seen(size * size * size);
    std::vector<State> layer, next_layer;
    auto visit = [&](int king, int a, int b) {
        if (a > b) std::swap(a, b);
        const size_t key = (king * size + a) * size + b;
        if (!seen[key]) seen[key] = true, next_layer.push_back({short(king), short(a), short(b)});
    };
    const int gap = frame.find('.');
    visit(frame.find('X'), gap, frame.find('.', gap + 1));
    for (int slides = 0; !next_layer.empty(); ++slides) {
        layer.swap(next_layer), next_layer.clear();
        for (const State state : layer) {
            const int king = state.king, a = state.first, b = state.second;
            if (king == goal) return slides;
            // Neither an obstacle nor under the king.
            auto movable = [&](int at) {
                return cells[at] != '*' && unsigned(at - king) > 1 && unsigned(at - king - down) > 1;
            };
            for (const int step : {-down, down, -1, 1}) {
                if (a + step != b && movable(a + step)) visit(king, a + step, b);
                if (b + step != a && movable(b + step)) visit(king, a, b + step);
            }
            if (b == a + 1) {
                if (a == king - down) visit(king - down, king + down, king + down + 1);
                if (a == king + 2 * down) visit(king + down, king, king + 1);
            }
            if (b == a + down) {
                if (a == king - 1) visit(king - 1, king + 1, king + down + 1);
                if (a == king + 2) visit(king + 1, king, king + down);
            }
        }
    }
    return -1;
}

int main() {
    Grid frame;
    while (const int rows = in.number()) {
        frame.read(rows, in.number(), '*');
        out << fewest_slides(frame) << "\n";
    }
}
