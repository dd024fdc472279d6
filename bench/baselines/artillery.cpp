// POJ 1185. DP row by row over the layouts of the last two rows. A layout is a bit mask of guns,
// and each row lists only those that fit its plains.
#include <algorithm>
#include <string>
#include <vector>

#include "io.h"

constexpr int MAX_LAYOUTS = 130, IMPOSSIBLE = -1'000'000'000;

int most[2][MAX_LAYOUTS][MAX_LAYOUTS];  // by a row's parity, its layout and the layout above it

std::vector<int> read_layouts(const std::vector<int>& spaced) {
    const std::string land = in.word();
    int hills = 0;
    for (size_t col = 0; col < land.size(); ++col) hills |= (land[col] == 'H') << col;
    std::vector<int> layouts;
    for (const int guns : spaced)
        if (!(guns & hills)) layouts.push_back(guns);
    return layouts;
}

int main() {
    const int rows = in.number(), cols = in.number();
    std::vector<int> spaced, two_above{0}, above{0};
    for (int guns = 0; guns < 1 << cols; ++guns)
        if (!(guns & guns >> 1) && !(guns & guns >> 2)) spaced.push_back(guns);
    int answer = 0;
    for (int row = 0; row < rows; ++row) {
        std::vector<int> layouts = read_layouts(spaced);
        const auto before = most[row % 2], after = most[1 - row % 2];
        for (size_t k = 0; k < layouts.size(); ++k) {
            const int guns = layouts[k], count = __builtin_popcount(guns);
            for (size_t j = 0; j < above.size(); ++j) {
                int best = IMPOSSIBLE;
                if (!(guns & above[j])) {
                    for (size_t i = 0; i < two_above.size(); ++i)
                        best = std::max(best, guns & two_above[i] ? IMPOSSIBLE : before[j][i]);
                }
                after[k][j] = best + count;
                answer = std::max(answer, best + count);
            }
        }
        two_above.swap(above), above.swap(layouts);
    }
    out << answer << "\n";
}
