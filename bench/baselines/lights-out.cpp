// Lights Out. BFS over bit masks of the lit cells, with one bit for each board that has been seen.
#include <cstdint>
#include <string>
#include <vector>

#include "io.h"

using Lights = uint32_t;

static int fewest_presses(Lights start, const std::vector<Lights>& presses) {
    if (!start) return 0;
    std::vector<uint64_t> seen((size_t{1} << presses.size()) / 64 + 1);
    seen[start / 64] |= uint64_t{1} << start % 64;
    std::vector<Lights> level{start}, next;
    for (int count = 1; !level.empty(); ++count) {
        for (const Lights lit : level) {
            for (const Lights press : presses) {
                const Lights after = lit ^ press;
                if (seen[after / 64] >> after % 64 & 1) continue;
                if (!after) return count;
                seen[after / 64] |= uint64_t{1} << after % 64;
                next.push_back(after);
            }
        }
        level.swap(next), next.clear();
    }
    return -1;
}

int main() {
    std::string board = in.word();
    const int cols = board.size();
    while (in.more()) board += in.word();
    const int cells = board.size();

    Lights start = 0;
    std::vector<Lights> presses;
    for (int at = 0; at < cells; ++at) {
        const Lights light = Lights{1} << at;
        if (board[at] == '*') start |= light;
        Lights press = light | light >> cols;
        if (at + cols < cells) press |= light << cols;
        if (at % cols > 0) press |= light >> 1;
        if (at % cols < cols - 1) press |= light << 1;
        presses.push_back(press);
    }
    out << fewest_presses(start, presses) << "\n";
}
