// Advent of Code 2015, day 13. DP over the set of seated guests and the last of them, with one
// guest fixed as the host.
#include <algorithm>
#include <climits>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "io.h"

constexpr int MAX_GUESTS = 24;

int harmony[MAX_GUESTS][MAX_GUESTS];

// Returns the number of guests.
int read_notes() {
    constexpr char NOTE[] = " %39s would %4s %d happiness units by sitting next to %39[^.].";
    std::map<std::string, int> guests;
    auto number_of = [&](char* name) { return guests.emplace(name, guests.size()).first->second; };
    char who[40], verb[5], other[40];
    for (int units; scanf(NOTE, who, verb, &units, other) == 4;) {
        const int a = number_of(who), b = number_of(other);
        if (verb[0] == 'l') units = -units;
        harmony[a][b] += units, harmony[b][a] += units;
    }
    return guests.size();
}

int main() {
    const int others = read_notes() - 1, host = others;
    const size_t everyone = (1 << others) - 1;
    std::vector<int> happiness((everyone + 1) * others);
    for (size_t seated = 1; seated <= everyone; ++seated) {
        for (int lasts = seated; lasts; lasts &= lasts - 1) {
            const int last = __builtin_ctz(lasts);
            const size_t before = seated ^ 1 << last;
            int best = before ? INT_MIN : harmony[host][last];
            for (int rest = before; rest; rest &= rest - 1) {
                const int beside = __builtin_ctz(rest);
                best = std::max(best, happiness[before * others + beside] + harmony[last][beside]);
            }
            happiness[seated * others + last] = best;
        }
    }
    int best = INT_MIN;
    for (int last = 0; last < others; ++last)
        best = std::max(best, happiness[everyone * others + last] + harmony[last][host]);
    out << best << "\n";
}
