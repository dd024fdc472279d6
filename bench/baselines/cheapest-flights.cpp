// CSES 1202. One pass of Dijkstra over packed adjacency lists, with a radix heap. Prices are
// positive, so a city's counts are final when it leaves the heap.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "io.h"

constexpr int MODULUS = 1'000'000'007;

struct Arrival {
    uint64_t price;
    int city;
};

// A priority queue for keys that never fall below the last one taken.
class RadixHeap {
  public:
    void push(Arrival arrival) {
        const uint64_t change = arrival.price ^ last;
        buckets[change ? 64 - __builtin_clzll(change) : 0].push_back(arrival);
    }

    // The heap must not be empty.
    Arrival pop() {
        if (buckets[0].empty()) {
            auto* lowest = buckets + 1;
            while (lowest->empty()) ++lowest;
            last = UINT64_MAX;
            for (const Arrival& arrival : *lowest) last = std::min(last, arrival.price);
            for (const Arrival& arrival : *lowest) push(arrival);
            lowest->clear();
        }
        const Arrival next = buckets[0].back();
        buckets[0].pop_back();
        return next;
    }

  private:
    std::vector<Arrival> buckets[65];
    uint64_t last = 0;
};

struct Flight {
    int to, price;
};

struct Best {
    uint64_t price = UINT64_MAX;
    int routes = 0, fewest = 0, most = 0;
};

int main() {
    const int n = in.number(), m = in.number();
    std::vector<int> origins(m), first(n + 2);
    std::vector<Flight> listed(m), flights(m);
    for (int i = 0; i < m; ++i) origins[i] = in.number(), listed[i] = {in.number(), in.number()};
    for (const int origin : origins) ++first[origin];
    for (int city = 1; city <= n + 1; ++city) first[city] += first[city - 1];
    for (int i = 0; i < m; ++i) flights[--first[origins[i]]] = listed[i];

    std::vector<Best> best(n + 1);
    best[1] = {0, 1, 0, 0};
    RadixHeap heap;
    // The problem promises a route.
    for (Arrival at{0, 1}; at.city != n; at = heap.pop()) {
        const Best here = best[at.city];
        if (at.price != here.price) continue;
        for (int i = first[at.city]; i < first[at.city + 1]; ++i) {
            const uint64_t price = here.price + flights[i].price;
            Best& there = best[flights[i].to];
            if (price < there.price) {
                there = {price, here.routes, here.fewest + 1, here.most + 1};
                heap.push({price, flights[i].to});
            } else if (price == there.price) {
                there.routes = (there.routes + here.routes) % MODULUS;
                there.fewest = std::min(there.fewest, here.fewest + 1);
                there.most = std::max(there.most, here.most + 1);
            }
        }
    }
    out << static_cast<long long>(best[n].price) << " " << best[n].routes << " " << best[n].fewest
        << " " << best[n].most << "\n";
}
