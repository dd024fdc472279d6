// Numbers that their digits divide. Memoised digit DP over the digits left, the least common
// multiple of those written and the remainder by 2520. All cases share the memo.
#include <algorithm>
#include <numeric>
#include <string>

#include "io.h"

constexpr int PERIOD = 2520, DIVISORS = 48, MAX_DIGITS = 19;

// A multiple is held as its index in `divisor`.
int divisor[DIVISORS], with_digit[DIVISORS][10];
int limit[MAX_DIGITS];  // the lowest digit first
long long memo[MAX_DIGITS + 1][DIVISORS][PERIOD];  // the count plus 1, or 0 if unknown

// `tight` says that the digits written so far are those of the limit.
long long endings(int left, int multiple, int remainder, bool tight) {
    if (!left) return remainder % divisor[multiple] == 0;
    if (!tight && memo[left][multiple][remainder]) return memo[left][multiple][remainder] - 1;
    const int highest = tight ? limit[left - 1] : 9;
    long long total = 0;
    for (int digit = 0; digit <= highest; ++digit) {
        total += endings(left - 1, with_digit[multiple][digit], (10 * remainder + digit) % PERIOD,
                         tight && digit == highest);
    }
    if (!tight) memo[left][multiple][remainder] = total + 1;
    return total;
}

long long count_up_to(long long number) {
    int digits = 0;
    for (; number; number /= 10) limit[digits++] = number % 10;
    return endings(digits, 0, 0, true);
}

int main() {
    for (int d = 1, found = 0; d <= PERIOD; ++d)
        if (PERIOD % d == 0) divisor[found++] = d;
    for (int multiple = 0; multiple < DIVISORS; ++multiple) {
        for (int digit = 0; digit <= 9; ++digit) {
            const int next = std::lcm(divisor[multiple], std::max(digit, 1));
            with_digit[multiple][digit] = std::find(divisor, divisor + DIVISORS, next) - divisor;
        }
    }
    for (int cases = in.number(); cases--;) {
        const long long low = std::stoll(in.word()), high = std::stoll(in.word());
        out << count_up_to(high) - count_up_to(low - 1) << "\n";
    }
}
