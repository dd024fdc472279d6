// A walk over hills. Dijkstra with a ring of buckets for a queue, each a linked list in one array.
#include <climits>
#include <cstdlib>
#include <vector>

#include "io.h"

constexpr unsigned BUCKETS = 1 << 14;  // more than the greatest change of height

struct Cell {
    int height = 0, least = 0;  // the frame keeps a cost of 0, so no step enters it
};

struct Arrival {
    int cell, next;  // `next` is the following arrival in the same bucket, or 0
};

int first[BUCKETS];

int least_change(std::vector<Cell>& land, int stride, int start, int goal) {
    std::vector<Arrival> arrivals(1);
    arrivals.reserve(2 * land.size());
    auto reach = [&](int cell, int cost) {
        land[cell].least = cost;
        arrivals.push_back({cell, first[cost % BUCKETS]});
        first[cost % BUCKETS] = arrivals.size() - 1;
    };
    reach(start, 0);
    for (int cost = 0;; ++cost) {
        for (int& head = first[cost % BUCKETS]; head;) {
            const int at = arrivals[head].cell;
            head = arrivals[head].next;
            if (land[at].least != cost) continue;
            if (at == goal) return cost;
            for (const int to : {at - stride, at + stride, at - 1, at + 1}) {
                const int total = cost + std::abs(land[to].height - land[at].height);
                if (total < land[to].least) reach(to, total);
            }
        }
    }
}

int main() {
    const int rows = in.number(), cols = in.number(), stride = cols + 1;
    std::vector<Cell> land((rows + 2) * stride);
    for (int row = 1; row <= rows; ++row)
        for (int col = 0; col < cols; ++col) land[row * stride + col] = {in.number(), INT_MAX};
    out << least_change(land, stride, stride, rows * stride + cols - 1) << "\n";
}
