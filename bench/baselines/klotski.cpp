// Klotski. BFS over positions kept in an open-addressed table. A position is three bits a cell,
// naming the shape whose top left corner is there, so blocks of one shape are interchangeable. A
// slide is tested against a bit mask of the taken cells.
#include <cstdint>
#include <vector>

#include "io.h"
#include "key_set.h"

using Cells = uint32_t;
using Position = uint64_t;

constexpr int ROWS = 5, COLS = 4, EXIT = 3 * COLS + 1;

constexpr int shape_of(int height, int width) { return 2 * height + width - 2; }

struct Entry {
    Position position;
    Cells taken;
};

// Both by shape and corner.
static Cells covers[5][ROWS * COLS];
static int slides[5][ROWS * COLS][4];  // the new corner, or -1 off the board

void tabulate(int height, int width) {
    const int shape = shape_of(height, width);
    for (int row = 0; row + height <= ROWS; ++row) {
        for (int col = 0; col + width <= COLS; ++col) {
            const int corner = row * COLS + col;
            for (int down = 0; down < height; ++down)
                covers[shape][corner] |= ((1 << width) - 1) << (corner + down * COLS);
            int* to = slides[shape][corner];
            to[0] = row > 0 ? corner - COLS : -1;
            to[1] = row + height < ROWS ? corner + COLS : -1;
            to[2] = col > 0 ? corner - 1 : -1;
            to[3] = col + width < COLS ? corner + 1 : -1;
        }
    }
}

static int fewest_slides(Entry start) {
    KeySet seen(16);
    seen.add(start.position);
    static std::vector<Entry> queue;  // keeps its memory from case to case
    queue.assign(1, start);
    int count = 0;
    for (size_t at = 0, level_end = 1; at < queue.size(); ++at) {
        if (at == level_end) ++count, level_end = queue.size();
        const Position position = queue[at].position;
        const Cells taken = queue[at].taken;
        if ((position >> 3 * EXIT & 7) == shape_of(2, 2)) return count;
        for (Position rest = position; rest;) {
            const unsigned corner = unsigned(__builtin_ctzll(rest)) / 3;
            const Position shape = position >> 3 * corner & 7, block = shape << 3 * corner;
            rest ^= block;
            const Cells others = taken ^ covers[shape][corner];
            for (const int to : slides[shape][corner]) {
                if (to < 0 || others & covers[shape][to]) continue;
                const Position after = position ^ block ^ shape << 3 * to;
                if (seen.add(after)) queue.push_back({after, others | covers[shape][to]});
            }
        }
    }
    return -1;
}

int main() {
    for (const int height : {1, 2})
        for (const int width : {1, 2}) tabulate(height, width);

    for (int cases = in.number(); cases--;) {
        Entry start{};
        for (int blocks = in.number(); blocks--;) {
            const int height = in.number(), width = in.number();
            const int row = in.number(), col = in.number();
            const int shape = shape_of(height, width), corner = row * COLS + col;
            start.position |= Position(shape) << 3 * corner;
            start.taken |= covers[shape][corner];
        }
        out << fewest_slides(start) << "\n";
    }
}
