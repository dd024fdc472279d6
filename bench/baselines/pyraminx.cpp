// The Pyraminx without its tips. The edges and the centres are numbered apart, each with a table of
// moves. One BFS from the solved toy over pairs of those numbers answers every scramble.
#include <array>
#include <cstdint>
#include <cstdio>
#include <unordered_map>
#include <vector>

#include "io.h"

constexpr int CORNERS = 4, EDGES = 6, CENTRE_STATES = 3 * 3 * 3 * 3, MOVES = 2 * CORNERS;
constexpr char LETTERS[] = "UuLlRrBb";  // by move: each corner forwards, then backwards

// For each corner: the edge slots that it cycles, and whether an edge flips as it leaves the slot.
constexpr int SLOTS[CORNERS][3] = {{0, 1, 2}, {0, 4, 3}, {1, 3, 5}, {2, 5, 4}};
constexpr int FLIPS[CORNERS][3] = {{0, 0, 0}, {1, 0, 1}, {0, 1, 1}, {0, 0, 0}};

using MoveTable = std::vector<std::array<int, MOVES>>;  // state 0 is the solved one

// A slot takes four bits: twice its piece, plus its flip.
uint32_t twisted(uint32_t edges, int corner) {
    uint32_t after = edges;
    for (int i = 0; i < 3; ++i) {
        const int from = 4 * SLOTS[corner][i], to = 4 * SLOTS[corner][(i + 1) % 3];
        after = (after & ~(15u << to)) | ((edges >> from & 15) ^ FLIPS[corner][i]) << to;
    }
    return after;
}

MoveTable edge_table() {
    uint32_t solved = 0;
    for (int slot = 0; slot < EDGES; ++slot) solved |= 2 * slot << 4 * slot;
    std::vector<uint32_t> found{solved};
    std::unordered_map<uint32_t, int> number_of{{solved, 0}};
    MoveTable table;
    for (size_t state = 0; state < found.size(); ++state) {
        auto& row = table.emplace_back();
        for (int corner = 0; corner < CORNERS; ++corner) {
            uint32_t edges = found[state];
            for (const int move : {2 * corner, 2 * corner + 1}) {
                edges = twisted(edges, corner);
                const auto [entry, is_new] = number_of.try_emplace(edges, found.size());
                if (is_new) found.push_back(edges);
                row[move] = entry->second;
            }
        }
    }
    return table;
}

// A state has a ternary digit for each corner.
MoveTable centre_table() {
    MoveTable table(CENTRE_STATES);
    for (int state = 0; state < CENTRE_STATES; ++state)
        for (int corner = 0, unit = 1; corner < CORNERS; ++corner, unit *= 3) {
            const int digit = state / unit % 3;
            for (const int times : {1, 2})
                table[state][2 * corner + times - 1] = state + ((digit + times) % 3 - digit) * unit;
        }
    return table;
}

int main() {
    const MoveTable edge_moves = edge_table(), centre_moves = centre_table();
    std::vector<signed char> depth(edge_moves.size() * CENTRE_STATES, -1);
    std::vector<int> queue(depth.size());
    depth[0] = 0;
    for (int turns = 0, head = 0, tail = 1; head < tail; ++turns) {
        out << turns << " " << tail - head << "\n";
        for (const int level_end = tail; head < level_end; ++head) {
            const auto& edges = edge_moves[queue[head] / CENTRE_STATES];
            const auto& centres = centre_moves[queue[head] % CENTRE_STATES];
            for (int move = 0; move < MOVES; ++move) {
                const int to = edges[move] * CENTRE_STATES + centres[move];
                if (depth[to] < 0) depth[to] = turns + 1, queue[tail++] = to;
            }
        }
    }

    int move_of[128] = {};
    for (int move = 0; move < MOVES; ++move) move_of[int{LETTERS[move]}] = move;
    for (char scramble[1000]; fgets(scramble, sizeof scramble, stdin);) {
        int edges = 0, centres = 0;
        for (const char* letter = scramble; *letter > ' '; ++letter) {
            const int move = move_of[int{*letter}];
            edges = edge_moves[edges][move], centres = centre_moves[centres][move];
        }
        out << depth[edges * CENTRE_STATES + centres] << "\n";
    }
}
