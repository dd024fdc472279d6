// POJ 3460. IDA* over the exchanges of two adjacent blocks. A move mends at most three of the
// places where a book is not followed by its successor, which is the bound that the spec assumes.
#include <array>

#include "io.h"

using Shelf = std::array<char, 16>;

constexpr int MAX_MOVES = 4;

int books;

bool sorts_within(const Shelf& shelf, int moves) {
    int breaks = 0;
    for (int at = 0; at + 1 < books; ++at) breaks += shelf[at] + 1 != shelf[at + 1];
    if (!breaks) return true;
    if (breaks > 3 * moves) return false;
    for (int first = 0; first < books; ++first) {
        for (int middle = first + 1; middle < books; ++middle) {
            for (int end = middle + 1; end <= books; ++end) {
                Shelf next = shelf;
                int to = first;
                for (int from = middle; from < end; ++from) next[to++] = shelf[from];
                for (int from = first; from < middle; ++from) next[to++] = shelf[from];
                if (sorts_within(next, moves - 1)) return true;
            }
        }
    }
    return false;
}

int main() {
    for (int cases = in.number(); cases--;) {
        books = in.number();
        Shelf shelf{};
        for (int at = 0; at < books; ++at) shelf[at] = static_cast<char>(in.number());
        int moves = 0;
        while (moves <= MAX_MOVES && !sorts_within(shelf, moves)) ++moves;
        if (moves <= MAX_MOVES) out << moves << "\n";
        else out << "5 or more\n";
    }
}
