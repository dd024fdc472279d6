// CSES 1690. DP over the sets of stops, the cities between the first and the last, and the stop at
// which a route ends. Parallel flights are counted, and each sum is reduced once.
#include <cstdint>
#include <cstring>

#include "io.h"

constexpr int MAX_CITIES = 20, MAX_STOPS = MAX_CITIES - 2;
constexpr uint64_t MODULUS = 1'000'000'007;

uint32_t flights[MAX_CITIES][MAX_CITIES];    // by destination, then origin; stop i is city i + 1
uint32_t routes[1 << MAX_STOPS][MAX_STOPS];  // by the stops visited, then the last of them

// The routes that visit exactly the stops in `visited` and then fly to `city`.
inline uint32_t routes_to(int city, int visited) {
    uint64_t total = visited ? 0 : flights[city][0];
    for (int left = visited; left; left &= left - 1) {
        const int stop = __builtin_ctz(left);
        total += uint64_t{routes[visited][stop]} * flights[city][stop + 1];
    }
    return total % MODULUS;
}

int count_routes(int cities) {
    const int all = (1 << (cities - 2)) - 1;
    for (int visited = 1; visited <= all; ++visited) {
        for (int left = visited; left; left &= left - 1) {
            const int last = __builtin_ctz(left);
            routes[visited][last] = routes_to(last + 1, visited ^ 1 << last);
        }
    }
    return routes_to(cities - 1, all);
}

int main() {
    for (int cases = in.number(); cases--;) {
        const int cities = in.number();
        memset(flights, 0, sizeof flights);
        for (int left = in.number(); left--;) {
            const int from = in.number() - 1, to = in.number() - 1;
            ++flights[to][from];
        }
        out << count_routes(cities) << "\n";
    }
}
