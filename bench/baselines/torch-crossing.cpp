// Bridge and torch. Dijkstra with a binary heap and a flat array of times. A state has a bit for
// the torch, then one for each person, set on the near side.
#include <algorithm>
#include <climits>
#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

#include "io.h"

constexpr int TORCH = 1;

int least_time(const std::vector<int>& minutes) {
    const int everyone = (1 << minutes.size()) - 1, start = everyone << 1 | TORCH;
    std::vector<int> earliest(start + 1, INT_MAX);
    // The time is in the high half of an entry, and the state in the low half.
    std::priority_queue<uint64_t, std::vector<uint64_t>, std::greater<>> heap;
    earliest[start] = 0;
    heap.push(start);
    for (;;) {
        const int time = heap.top() >> 32, state = static_cast<uint32_t>(heap.top());
        heap.pop();
        if (time > earliest[state]) continue;
        const int near = state >> 1;
        if (!near) return time;
        for (int firsts = state & TORCH ? near : everyone ^ near; firsts; firsts &= firsts - 1) {
            // The second may be the first, who then crosses alone.
            for (int seconds = firsts; seconds; seconds &= seconds - 1) {
                const int first = __builtin_ctz(firsts), second = __builtin_ctz(seconds);
                const int to = state ^ (2 << first | 2 << second | TORCH);
                const int arrival = time + std::max(minutes[first], minutes[second]);
                if (arrival >= earliest[to]) continue;
                earliest[to] = arrival;
                heap.push(static_cast<uint64_t>(arrival) << 32 | to);
            }
        }
    }
}

int main() {
    while (in.more()) {
        std::vector<int> minutes(in.number());
        for (int& pace : minutes) pace = in.number();
        out << least_time(minutes) << "\n";
    }
}
