// Staying in a cinema. DP over the sets of films seen, for the latest time that each set reaches.
// A binary search finds the showing to walk in on.
#include <algorithm>
#include <vector>

#include "io.h"

constexpr int MAX_FILMS = 20;

int length[MAX_FILMS];
std::vector<int> starts[MAX_FILMS];

int fewest_films(int count, int stay) {
    const int all = (1 << count) - 1;
    std::vector<int> latest(all + 1, -1);
    latest[0] = 0;
    int fewest = count + 1;
    for (int seen = 0; seen <= all; ++seen) {
        const int time = latest[seen];
        if (time < 0) continue;
        if (time >= stay) {
            fewest = std::min(fewest, __builtin_popcount(seen));
            continue;
        }
        for (int unseen = all & ~seen; unseen; unseen &= unseen - 1) {
            const int film = __builtin_ctz(unseen), next = seen | 1 << film;
            const auto later = std::upper_bound(starts[film].begin(), starts[film].end(), time);
            if (later == starts[film].begin()) continue;
            const int end = later[-1] + length[film];
            if (end > time) latest[next] = std::max(latest[next], end);
        }
    }
    return fewest > count ? -1 : fewest;
}

int main() {
    const int count = in.number(), stay = in.number();
    for (int film = 0; film < count; ++film) {
        length[film] = in.number();
        starts[film].resize(in.number());
        for (int& start : starts[film]) start = in.number();
    }
    out << fewest_films(count, stay) << "\n";
}
