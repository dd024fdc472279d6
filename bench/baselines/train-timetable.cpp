// AtCoder ABC 192 E. Dijkstra with a binary heap, where a ride includes the wait for its train. The
// rides are sorted by their origin into one array.
#include <climits>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "io.h"

struct Ride {
    int to, time, period;
};

// The rides from `c` are `rides[first[c]]` up to, but without, `rides[first[c + 1]]`.
struct Graph {
    std::vector<int> first;
    std::vector<Ride> rides;
};

Graph read_graph(int cities, int rails) {
    Graph graph{std::vector<int>(cities + 2), std::vector<Ride>(2 * rails)};
    std::vector<std::pair<int, Ride>> listed(rails);
    for (auto& [from, ride] : listed) {
        from = in.number(), ride = {in.number(), in.number(), in.number()};
        ++graph.first[from], ++graph.first[ride.to];
    }
    for (int city = 1; city < cities + 2; ++city) graph.first[city] += graph.first[city - 1];
    for (const auto& [from, ride] : listed) {
        graph.rides[--graph.first[from]] = ride;
        graph.rides[--graph.first[ride.to]] = {from, ride.time, ride.period};
    }
    return graph;
}

long long earliest_arrival(const Graph& graph, int start, int goal) {
    using Entry = std::pair<long long, int>;  // time, city
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap;
    std::vector<long long> earliest(graph.first.size(), LLONG_MAX);
    heap.push({earliest[start] = 0, start});
    while (!heap.empty()) {
        const auto [now, city] = heap.top();
        heap.pop();
        if (now > earliest[city]) continue;
        if (city == goal) return now;
        for (int ride = graph.first[city]; ride < graph.first[city + 1]; ++ride) {
            const auto [to, time, period] = graph.rides[ride];
            const long long arrival = (now + period - 1) / period * period + time;
            if (arrival < earliest[to]) heap.push({earliest[to] = arrival, to});
        }
    }
    return -1;
}

int main() {
    const int cities = in.number(), rails = in.number(), start = in.number(), goal = in.number();
    out << earliest_arrival(read_graph(cities, rails), start, goal) << "\n";
}
