// HDU 1043. One BFS back from the solved board over ranked permutations, which leaves each
// board's first move in "udlr" order. A board is a nibble per place, with 0 for the gap.
#include <cstdint>
#include <vector>

#include "io.h"
#include "whole_input.h"

using Board = uint64_t;

struct Node {
    uint32_t next : 24, move : 2, distance : 6;
};

static int places;
static uint8_t ones[512];

static int rank_of(Board board) {
    int rank = 0;
    unsigned unused = (1u << places) - 1;
    for (int left = places; left > 1; --left, board >>= 4) {
        const unsigned tile = 1u << (board & 15);
        rank = rank * left + ones[unused & (tile - 1)];
        unused ^= tile;
    }
    return rank;
}

int main() {
    const std::string text = whole_input();
    for (size_t i = 0; i < text.size() && text[i] != '\n'; ++i) places += text[i] > ' ';
    for (int bits = 1; bits < 512; ++bits) ones[bits] = ones[bits >> 1] + (bits & 1);

    Board solved = 0;
    for (int place = 0; place < places - 1; ++place) solved |= Board(place + 1) << 4 * place;

    // Nodes are numbered from 1 in order of discovery, so every path ends in the same few lines
    // of the cache. The queue keeps the gap's place above the tiles.
    std::vector<int> node_of(362880);
    std::vector<Node> nodes(2);
    std::vector<Board> queue{0, solved | Board(places - 1) << 36};
    nodes.reserve(181441), queue.reserve(181441);
    node_of[rank_of(solved)] = 1;
    for (uint32_t at = 1; at < queue.size(); ++at) {
        const Board board = queue[at] & ((Board{1} << 36) - 1);
        const int gap = queue[at] >> 36;
        const uint32_t distance = nodes[at].distance + 1;
        auto undo = [&](uint32_t move, int from) {
            const Board tile = board >> 4 * from & 15;
            const Board before = board ^ tile << 4 * from ^ tile << 4 * gap;
            int& node = node_of[rank_of(before)];
            if (!node) {
                node = nodes.size();
                nodes.push_back({at, move, distance});
                queue.push_back(before | Board(from) << 36);
            } else if (nodes[node].distance == distance && move < nodes[node].move) {
                nodes[node] = {at, move, distance};
            }
        };
        if (gap + 3 < places) undo(0, gap + 3);
        if (gap >= 3) undo(1, gap - 3);
        if (gap % 3 < 2) undo(2, gap + 1);
        if (gap % 3 > 0) undo(3, gap - 1);
    }

    Board board = 0;
    int filled = 0;
    for (const char symbol : text) {
        if (symbol <= ' ') continue;
        board |= Board(symbol == 'x' ? 0 : symbol - '0') << 4 * filled;
        if (++filled < places) continue;
        if (int node = node_of[rank_of(board)]) {
            char moves[64], *end = moves;
            for (; node != 1; node = nodes[node].next) *end++ = "udlr"[nodes[node].move];
            *end++ = '\n', *end = 0;
            out << moves;
        } else {
            out << "unsolvable\n";
        }
        board = filled = 0;
    }
}
