// USACO 2015 December, Bessie's Dream. Dijkstra over a cell and a smell, with a ring of buckets for
// a queue. A whole slide is one edge.
#include <climits>
#include <vector>

#include "io.h"

constexpr unsigned BUCKETS = 2048;  // more than the longest slide

enum Tile : char { WALL, PLAIN, ORANGES, PIRANHAS, SLIDE };

std::vector<int> buckets[BUCKETS];  // of states: 2 * cell + smelly

int fewest_moves(const std::vector<char>& maze, int stride, int start, int goal) {
    std::vector<int> least(2 * maze.size(), INT_MAX);
    least[2 * start] = 0;
    buckets[0] = {2 * start};
    for (int moves = 0, waiting = 1; waiting; ++moves) {
        auto& bucket = buckets[moves % BUCKETS];
        for (const int state : bucket) {
            --waiting;
            if (least[state] != moves) continue;
            if (state >> 1 == goal) return moves;
#pragma GCC unroll 4
            for (const int step : {-stride, stride, -1, 1}) {
                int at = (state >> 1) + step, smelly = state & 1, cost = moves + 1;
                if (maze[at] == WALL || (maze[at] == PIRANHAS && !smelly)) continue;
                for (; maze[at] == SLIDE; at += step, ++cost) {
                    smelly = 0;
                    if (maze[at + step] == WALL || maze[at + step] == PIRANHAS) break;
                }
                if (maze[at] == ORANGES) smelly = 1;
                const int to = 2 * at + smelly;
                if (cost >= least[to]) continue;
                least[to] = cost, ++waiting;
                buckets[cost % BUCKETS].push_back(to);
            }
        }
        bucket.clear();
    }
    return -1;
}

int main() {
    const int rows = in.number(), cols = in.number(), stride = cols + 2;
    std::vector<char> maze((rows + 2) * stride, WALL);
    for (int row = 1; row <= rows; ++row)
        for (int col = 1; col <= cols; ++col) maze[row * stride + col] = in.number();
    out << fewest_moves(maze, stride, stride + 1, rows * stride + cols) << "\n";
}
