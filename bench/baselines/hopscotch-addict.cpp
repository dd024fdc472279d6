// AtCoder ABC132 E. BFS over the pairs of a vertex and the number of hops modulo three, with a bit
// for each pair that has been seen and the edges sorted by their source into one array.
#include <cstdint>
#include <vector>

#include "io.h"

constexpr int PHASES = 3;

// The edges from `v` lead to `target[first[v]]` up to, but without, `target[first[v + 1]]`.
struct Graph {
    std::vector<int> first, target;
};

Graph read_graph() {
    const int vertices = in.number(), edges = in.number();
    Graph graph{std::vector<int>(vertices + 2), std::vector<int>(edges)};
    std::vector<int> from(edges), to(edges);
    for (int edge = 0; edge < edges; ++edge) {
        from[edge] = in.number(), to[edge] = in.number();
        ++graph.first[from[edge]];
    }
    for (int vertex = 1; vertex < vertices + 2; ++vertex)
        graph.first[vertex] += graph.first[vertex - 1];
    for (int edge = 0; edge < edges; ++edge) graph.target[--graph.first[from[edge]]] = to[edge];
    return graph;
}

int fewest_rounds(const Graph& graph, int start, int goal) {
    std::vector<uint8_t> phases_seen(graph.first.size());
    std::vector<int> level{start}, next;
    phases_seen[start] = 1;
    for (int hops = 0; !level.empty(); ++hops) {
        if (phases_seen[goal] & 1) return hops / PHASES;
        const int phase = 1 << (hops + 1) % PHASES;
        for (const int vertex : level) {
            for (int edge = graph.first[vertex]; edge < graph.first[vertex + 1]; ++edge) {
                const int to = graph.target[edge];
                if (!(phases_seen[to] & phase)) phases_seen[to] |= phase, next.push_back(to);
            }
        }
        level.swap(next), next.clear();
    }
    return -1;
}

int main() {
    const Graph graph = read_graph();
    const int start = in.number(), goal = in.number();
    out << fewest_rounds(graph, start, goal) << "\n";
}
