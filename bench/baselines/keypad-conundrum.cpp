// Advent of Code 2024, day 21. BFS with a bit for each state. From its low end, a state holds three
// bits for the key under each arm, four for the finger's cell, and the number of characters typed.
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io.h"

constexpr std::string_view NUMBER_PAD = "789456123 0A", ARROW_PAD = " ^A<v>", KEYS = "^v<>A";
constexpr int WIDTH = 3, ARROWS = 4, PUSH = KEYS.find('A'), OFF_PAD = -1;
constexpr int ROW_STEP[ARROWS] = {-1, 1, 0, 0}, COL_STEP[ARROWS] = {0, 0, -1, 1};

int arm_after[KEYS.size()][ARROWS], finger_after[NUMBER_PAD.size()][ARROWS];

int moved(std::string_view pad, int cell, int arrow) {
    const int row = cell / WIDTH + ROW_STEP[arrow], col = cell % WIDTH + COL_STEP[arrow];
    const int rows = pad.size() / WIDTH, to = row * WIDTH + col;
    return row < 0 || row >= rows || col < 0 || col >= WIDTH || pad[to] == ' ' ? OFF_PAD : to;
}

void tabulate_moves() {
    for (int arrow = 0; arrow < ARROWS; ++arrow) {
        for (size_t key = 0; key < KEYS.size(); ++key) {
            const int to = moved(ARROW_PAD, ARROW_PAD.find(KEYS[key]), arrow);
            arm_after[key][arrow] = to == OFF_PAD ? OFF_PAD : KEYS.find(ARROW_PAD[to]);
        }
        for (size_t cell = 0; cell < NUMBER_PAD.size(); ++cell)
            finger_after[cell][arrow] = moved(NUMBER_PAD, cell, arrow);
    }
}

int fewest_presses(int robots, std::string_view code) {
    const int finger_shift = 3 * robots, typed_shift = finger_shift + 4;
    std::vector<uint64_t> seen(((code.size() + 1) << typed_shift) / 64 + 1);
    std::vector<uint32_t> level, next;
    auto visit = [&](uint32_t state) __attribute__((always_inline)) {
        if (seen[state / 64] >> state % 64 & 1) return;
        seen[state / 64] |= uint64_t{1} << state % 64;
        next.push_back(state);
    };
    uint32_t start = NUMBER_PAD.find('A') << finger_shift;
    for (int robot = 0; robot < robots; ++robot) start |= PUSH << 3 * robot;
    visit(start);
    for (int presses = 0;; ++presses) {
        level.swap(next);
        next.clear();
        for (const uint32_t state : level) {
            const uint32_t typed = state >> typed_shift, finger = state >> finger_shift & 15;
            if (typed == code.size()) return presses;
#pragma GCC unroll 5
            for (int button = 0; button <= PUSH; ++button) {
                int key = button, robot = 0;
                while (key == PUSH && robot < robots) key = state >> 3 * robot++ & 7;
                if (key == PUSH) {
                    if (NUMBER_PAD[finger] == code[typed]) visit(state + (1u << typed_shift));
                } else if (robot < robots) {
                    const int arm = state >> 3 * robot & 7, to = arm_after[arm][key];
                    if (to != OFF_PAD) visit(state ^ (arm ^ to) << 3 * robot);
                } else if (const int to = finger_after[finger][key]; to != OFF_PAD) {
                    visit(state ^ (finger ^ to) << finger_shift);
                }
            }
        }
    }
}

int main() {
    tabulate_moves();
    const int robots = in.number();
    long long total = 0;
    while (in.more()) {
        const std::string code = in.word();
        total += fewest_presses(robots, code) * std::stoll(code);
    }
    out << total << "\n";
}
