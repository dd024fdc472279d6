// Advent of Code 2024, day 19. DP over the prefixes of each design, with the towels in a trie.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "io.h"

constexpr int MAX_NODES = 8000, MAX_STRIPES = 255, MAX_LINE = 1 << 16;

short child[MAX_NODES][26];  // 0 for none, since the root is no one's child
bool ends_towel[MAX_NODES];
char line[MAX_LINE];

void add_towels(const char* text) {
    for (int nodes = 1, node = 0; *text; ++text) {
        if (*text >= 'a') {
            short& next = child[node][*text - 'a'];
            if (!next) next = nodes++;
            node = next;
        } else if (node) {
            ends_towel[node] = true, node = 0;
        }
    }
}

long long layouts(const char* design, int length) {
    long long ways[MAX_STRIPES + 1];
    ways[0] = 1;
    std::fill_n(ways + 1, length, 0);
    for (int done = 0; done < length; ++done) {
        const long long here = ways[done];
        if (!here) continue;
        for (int at = done, node = 0; at < length && (node = child[node][design[at] - 'a']); ++at)
            ways[at + 1] += here * ends_towel[node];
    }
    return ways[length];
}

int main() {
    if (fgets(line, MAX_LINE, stdin)) add_towels(line);
    long long possible = 0, total = 0;
    while (fgets(line, MAX_LINE, stdin)) {
        const int length = strcspn(line, "\r\n");
        if (!length) continue;
        const long long ways = layouts(line, length);
        possible += ways > 0, total += ways;
    }
    out << possible << "\n" << total << "\n";
}
