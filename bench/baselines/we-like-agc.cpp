// AtCoder ABC 122 D. DP over the last three letters, two bits each. The safe steps from one such
// tail to the next are listed once.
#include <cstdint>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "io.h"

constexpr uint32_t MODULUS = 1'000'000'007;  // a sum of four remainders fits in 32 bits
constexpr int TAILS = 64, TTT = 63;

bool has_agc(const std::string& text) { return text.find("AGC") != std::string::npos; }

bool is_safe(int four_letters) {
    std::string text;
    for (int i = 3; i >= 0; --i) text += "ACGT"[four_letters >> 2 * i & 3];
    for (int i = 0; i < 3; ++i) {
        std::string swapped = text;
        std::swap(swapped[i], swapped[i + 1]);
        if (has_agc(swapped)) return false;
    }
    return !has_agc(text);
}

int main() {
    std::vector<std::pair<int, int>> steps;
    for (int letters = 0; letters < 4 * TAILS; ++letters)
        if (is_safe(letters)) steps.push_back({letters / 4, letters % TAILS});
    uint32_t ways[TAILS] = {};
    ways[TTT] = 1;
    for (int left = in.number(); left--;) {
        uint32_t next[TAILS] = {};
        for (const auto& [from, to] : steps) next[to] += ways[from];
        for (int tail = 0; tail < TAILS; ++tail) ways[tail] = next[tail] % MODULUS;
    }
    out << static_cast<int>(std::accumulate(ways, ways + TAILS, uint64_t{0}) % MODULUS) << "\n";
}
