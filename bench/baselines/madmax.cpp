// Codeforces 917B. DFS over the places of the two marbles and the last letter, remembered in a flat
// array that all the pairs of starts share.
#include <cstdint>
#include <cstring>
#include <vector>

#include "io.h"

constexpr int MAX_VERTICES = 100, LETTERS = 26;

enum Outcome : uint8_t { UNKNOWN, WIN, LOSS };  // for the player to move

struct Edge {
    int to, letter;
};

std::vector<Edge> edges_from[MAX_VERTICES];
Outcome known[MAX_VERTICES][MAX_VERTICES][LETTERS];

inline bool wins(int mover, int other, int last) {
    Outcome& outcome = known[mover][other][last];
    if (!outcome) {
        bool can_win = false;
        for (const auto [to, letter] : edges_from[mover])
            if (letter >= last) can_win |= !wins(other, to, letter);
        outcome = can_win ? WIN : LOSS;
    }
    return outcome == WIN;
}

int main() {
    for (int cases = in.number(); cases--;) {
        const int vertices = in.number();
        for (auto& edges : edges_from) edges.clear();
        for (int left = in.number(); left--;) {
            const int from = in.number() - 1, to = in.number() - 1;
            edges_from[from].push_back({to, in.word()[0] - 'a'});
        }
        memset(known, UNKNOWN, sizeof known);
        for (int first = 0; first < vertices; ++first) {
            for (int second = 0; second < vertices; ++second)
                out << (wins(first, second, 0) ? "A" : "B");
            out << "\n";
        }
    }
}
