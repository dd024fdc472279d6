// Kattis Hexagram. Backtracking point by point, with a bit mask of the unused numbers. A line is
// checked at its last point, and each point has its own copy of the search.
#include "io.h"

constexpr int POINTS = 12, SYMMETRIES = 12;

int numbers[POINTS], placed[POINTS], total;
long long stars;

// Whether `Point` is the last of this line and gives it a wrong sum. Each point is on two of the
// six lines, so the right sum is a third of the total.
template <int Point>
bool spoils(int a, int b, int c, int last) {
    return Point == last && 3 * (placed[a] + placed[b] + placed[c] + placed[last]) != total;
}

template <int Point>
static void place(int unused) {
    if constexpr (Point == POINTS) {
        ++stars;
    } else {
        for (int untried = unused; untried; untried &= untried - 1) {
            const int choice = __builtin_ctz(untried);
            placed[Point] = numbers[choice];
            if (spoils<Point>(0, 1, 2, 3) || spoils<Point>(3, 4, 5, 6) ||
                spoils<Point>(0, 6, 7, 8) || spoils<Point>(1, 8, 9, 10) ||
                spoils<Point>(2, 4, 9, 11) || spoils<Point>(5, 7, 10, 11))
                continue;
            place<Point + 1>(unused ^ 1 << choice);
        }
    }
}

int main() {
    while ((total = numbers[0] = in.number())) {
        for (int i = 1; i < POINTS; ++i) total += numbers[i] = in.number();
        stars = 0;
        place<0>((1 << POINTS) - 1);
        out << stars / SYMMETRIES << "\n";
    }
}
