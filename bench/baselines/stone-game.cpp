// AtCoder Educational DP Contest K. DP over the size of the pile, which stops at the first take
// that wins.
#include <algorithm>
#include <vector>

#include "io.h"

int main() {
    for (int cases = in.number(); cases--;) {
        const int n = in.number(), stones = in.number();
        std::vector<int> takes(n);
        for (int& take : takes) take = in.number();
        std::sort(takes.begin(), takes.end());

        std::vector<char> wins(stones + 1);
        for (int pile = 0; pile <= stones; ++pile) {
            for (const int take : takes) {
                if (take > pile) break;
                if (!wins[pile - take]) {
                    wins[pile] = true;
                    break;
                }
            }
        }
        out << (wins[stones] ? "First\n" : "Second\n");
    }
}
