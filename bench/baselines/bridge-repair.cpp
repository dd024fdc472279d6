// Advent of Code 2024, day 7, part 2. DFS over the operators from left to right, which turns back
// once the value passes the target.
#include <string>

#include "io.h"

constexpr int MAX_NUMBERS = 20;

int count;
long long target, number[MAX_NUMBERS];
long long shift[MAX_NUMBERS];  // the power of ten that makes room for a number's digits

bool reaches_target(int next, long long value) {
    if (value > target) return false;
    if (next == count) return value == target;
    return reaches_target(next + 1, value + number[next]) ||
           reaches_target(next + 1, value * number[next]) ||
           reaches_target(next + 1, value * shift[next] + number[next]);
}

// Returns the word after the numbers: the next target with its colon, or "" at the end.
std::string read_numbers() {
    for (count = 0;; ++count) {
        std::string word = in.word();
        if (word.empty() || word.back() == ':') return word;
        number[count] = std::stoll(word);
        for (shift[count] = 10; shift[count] <= number[count];) shift[count] *= 10;
    }
}

int main() {
    long long total = 0;
    for (std::string word = in.word(); !word.empty();) {
        target = std::stoll(word);
        word = read_numbers();
        if (reaches_target(1, number[0])) total += target;
    }
    out << total << "\n";
}
