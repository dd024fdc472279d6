// Advent of Code 2024, day 16. Dijkstra with a plain queue for each of the two costs, then a
// walk back over the tight edges. The problem puts a wall all round the maze.
#include <climits>
#include <deque>
#include <vector>

#include "io.h"
#include "whole_input.h"

constexpr int TURN = 1000;

struct Arrival {
    int cost, state;  // state = 4 * cell + facing, clockwise from the right
};

int main() {
    std::string maze = whole_input();
    const int stride = maze.find('\n') + 1, start = maze.find('S'), goal = maze.find('E');
    const int ahead[4] = {4, 4 * stride, -4, -4 * stride};
    auto turned = [](int state, int by) { return (state & ~3) | ((state + by) & 3); };

    std::vector<int> least(4 * maze.size(), INT_MAX);
    std::deque<Arrival> stepped, rotated;
    auto relax = [&](std::deque<Arrival>& queue, int state, int cost) {
        if (cost < least[state]) least[state] = cost, queue.push_back({cost, state});
    };
    relax(stepped, 4 * start, 0);
    int best = INT_MAX;
    while (!stepped.empty() || !rotated.empty()) {
        const bool step_first =
            rotated.empty() || (!stepped.empty() && stepped.front().cost <= rotated.front().cost);
        auto& queue = step_first ? stepped : rotated;
        const auto [cost, state] = queue.front();
        queue.pop_front();
        if (cost != least[state]) continue;
        if (state >> 2 == goal) {  // every arrival that ties was labelled from a cheaper state
            best = cost;
            break;
        }
        const int forward = state + ahead[state & 3];
        if (maze[forward >> 2] != '#') relax(stepped, forward, cost + 1);
        // Turning to face a wall is of use only at the start, as half of an about-turn.
        for (const int side : {turned(state, 1), turned(state, 3)}) {
            if (maze[(side + ahead[side & 3]) >> 2] != '#' || state >> 2 == start)
                relax(rotated, side, cost + TURN);
        }
    }

    std::vector<Arrival> pending;
    auto retrace = [&](int state, int cost) {
        if (least[state] == cost) least[state] = INT_MAX, pending.push_back({cost, state});
    };
    for (int facing = 0; facing < 4; ++facing) retrace(4 * goal + facing, best);
    int cells = 0;
    while (!pending.empty()) {
        const auto [cost, state] = pending.back();
        pending.pop_back();
        cells += maze[state >> 2] != 'O';
        maze[state >> 2] = 'O';
        retrace(state - ahead[state & 3], cost - 1);
        retrace(turned(state, 1), cost - TURN), retrace(turned(state, 3), cost - TURN);
    }
    out << best << "\n" << cells << "\n";
}
