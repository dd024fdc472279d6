// LeetCode 2059. BFS over the values that can be worked on. Any other value is only compared with
// the target.
#include <cstring>
#include <initializer_list>

#include "io.h"

constexpr int MAX_NUMBERS = 1000;
constexpr unsigned VALUES = 1001;

int number[MAX_NUMBERS];

int fewest_operations(int count, int start, int target) {
    if (start == target) return 0;
    int operations[VALUES], queue[VALUES], tail = 0;
    memset(operations, -1, sizeof operations);
    operations[start] = 0, queue[tail++] = start;
    for (int head = 0; head < tail; ++head) {
        const int value = queue[head], next = operations[value] + 1;
        for (int i = 0; i < count; ++i) {
            for (const int to : {value + number[i], value - number[i], value ^ number[i]}) {
                if (to == target) return next;
                if (static_cast<unsigned>(to) < VALUES && operations[to] < 0)
                    operations[to] = next, queue[tail++] = to;
            }
        }
    }
    return -1;
}

int main() {
    for (int cases = in.number(); cases--;) {
        const int count = in.number(), start = in.number(), target = in.number();
        for (int i = 0; i < count; ++i) number[i] = in.number();
        out << fewest_operations(count, start, target) << "\n";
    }
}
