// AtCoder Educational DP Contest S. Digit DP over the remainder of the digit sum. A row runs ten
// places past the divisor and is folded back, so the inner loop has no division.
#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "io.h"

constexpr uint64_t MODULUS = 1'000'000'007;

int main() {
    const std::string limit = in.word();
    const int divisor = in.number();

    std::vector<uint64_t> below(divisor), next(divisor + 10);  // prefixes less than the limit's
    int tight = 0;                                             // the remainder of the limit's own
    for (const char symbol : limit) {
        const int top = symbol - '0';
        std::fill(next.begin(), next.end(), 0);
        for (int rest = 0; rest < divisor; ++rest) {
            const uint64_t count = below[rest];
            for (int digit = 0; digit < 10; ++digit) next[rest + digit] += count;
        }
        for (int digit = 0; digit < top; ++digit) ++next[tight + digit];
        tight = (tight + top) % divisor;
        for (int sum = divisor; sum < divisor + 10; ++sum) next[sum % divisor] += next[sum];
        for (int rest = 0; rest < divisor; ++rest) below[rest] = next[rest] % MODULUS;
    }
    const uint64_t with_zero = below[0] + (tight == 0);
    out << static_cast<int>((with_zero + MODULUS - 1) % MODULUS) << "\n";
}
