// CSES 1202. One pass of Dijkstra with a binary heap, which carries the number of cheapest routes
// and their fewest and most flights. The flights are sorted by their origin into one array.
#include <algorithm>
#include <climits>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "io.h"

constexpr int MODULUS = 1'000'000'007;

struct Flight {
    int to, price;
};

// The flights from `c` are `flights[first[c]]` up to, but without, `flights[first[c + 1]]`.
struct Graph {
    std::vector<int> first;
    std::vector<Flight> flights;
};

// The cheapest routes to one city.
struct Routes {
    long long price = LLONG_MAX;
    int count = 0, fewest_flights = 0, most_flights = 0;
};

Graph read_graph(int cities, int flights) {
    Graph graph{std::vector<int>(cities + 2), std::vector<Flight>(flights)};
    std::vector<std::pair<int, Flight>> listed(flights);
    for (auto& [from, flight] : listed) {
        from = in.number(), flight.to = in.number(), flight.price = in.number();
        ++graph.first[from];
    }
    for (int city = 1; city < cities + 2; ++city) graph.first[city] += graph.first[city - 1];
    for (const auto& [from, flight] : listed) graph.flights[--graph.first[from]] = flight;
    return graph;
}

Routes cheapest_routes(const Graph& graph, int start, int goal) {
    using Entry = std::pair<long long, int>;  // price, city
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap;
    std::vector<Routes> routes(graph.first.size());
    routes[start] = {0, 1, 0, 0};
    heap.push({0, start});
    while (!heap.empty()) {
        const auto [paid, city] = heap.top();
        heap.pop();
        const Routes here = routes[city];
        if (paid != here.price) continue;
        if (city == goal) break;
        for (int flight = graph.first[city]; flight < graph.first[city + 1]; ++flight) {
            const auto [to, price] = graph.flights[flight];
            Routes& there = routes[to];
            if (paid + price < there.price) {
                there = {paid + price, here.count, here.fewest_flights + 1, here.most_flights + 1};
                heap.push({there.price, to});
            } else if (paid + price == there.price) {
                there.count = (there.count + here.count) % MODULUS;
                there.fewest_flights = std::min(there.fewest_flights, here.fewest_flights + 1);
                there.most_flights = std::max(there.most_flights, here.most_flights + 1);
            }
        }
    }
    return routes[goal];
}

int main() {
    const int cities = in.number(), flights = in.number();
    const Routes best = cheapest_routes(read_graph(cities, flights), 1, cities);
    out << best.price << " " << best.count << " ";
    out << best.fewest_flights << " " << best.most_flights << "\n";
}
