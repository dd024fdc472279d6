// Courses with prerequisites. BFS over the sets of courses taken, with a bit for each set. Every
// semester is as full as it can be.
#include <algorithm>
#include <vector>

#include "io.h"

constexpr int MAX_COURSES = 26;

int needs[MAX_COURSES];
int ready[MAX_COURSES], ready_count;  // each course that can be taken now, as its bit
std::vector<bool> seen;
std::vector<int> layer, next_layer;

// Adds `wanted` more of the ready courses, from `first` on, in every way.
void choose(int first, int wanted, int taken) {
    if (!wanted) {
        if (!seen[taken]) seen[taken] = true, next_layer.push_back(taken);
        return;
    }
    for (int i = first; i + wanted <= ready_count; ++i) choose(i + 1, wanted - 1, taken | ready[i]);
}

int fewest_semesters(int courses, int at_once) {
    seen.resize(1 << courses);
    layer = {0};
    int semesters = 0;
    for (; !seen.back(); ++semesters) {
        next_layer.clear();
        for (const int taken : layer) {
            ready_count = 0;
            for (int i = 0; i < courses; ++i)
                if (!(taken >> i & 1) && !(needs[i] & ~taken)) ready[ready_count++] = 1 << i;
            choose(0, std::min(at_once, ready_count), taken);
        }
        layer.swap(next_layer);
    }
    return semesters;
}

int main() {
    const int courses = in.number(), relations = in.number(), at_once = in.number();
    for (int i = 0; i < relations; ++i) {
        const int before = in.number() - 1, after = in.number() - 1;
        needs[after] |= 1 << before;
    }
    out << fewest_semesters(courses, at_once) << "\n";
}
