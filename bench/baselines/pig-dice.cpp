// The dice game Pig. DP over the two scores, from the highest down. A turn that scores nothing
// leads to the same scores with the players swapped, so each pair is iterated until it settles.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "io.h"

constexpr int MAX_TARGET = 300;
constexpr double TOLERANCE = 1e-11;

static double wins[MAX_TARGET][MAX_TARGET];  // the chance of the player whose turn begins

// One turn under best play, backwards over the size of the pot. The first roll is forced.
double play_turn(int target, int mine, int theirs) {
    double with_pot[MAX_TARGET + 6];
    const int needed = target - mine;
    std::fill_n(with_pot + needed, 6, 1.0);
    const double bust = 1 - wins[theirs][mine];
    for (int pot = needed - 1; pot >= 0; --pot) {
        const double* plus = with_pot + pot;
        const double roll = (bust + plus[6] + plus[5] + plus[4] + plus[3] + plus[2]) * (1. / 6);
        with_pot[pot] = pot ? std::max(roll, 1 - wins[theirs][mine + pot]) : roll;
    }
    return with_pot[0];
}

int main() {
    const int target = in.number();
    for (int low = target - 1; low >= 0; --low) {
        for (int high = target - 1; high >= low; --high) {
            double before;
            do {
                before = wins[low][high];
                wins[low][high] = play_turn(target, low, high);
                wins[high][low] = play_turn(target, high, low);
            } while (std::fabs(before - wins[low][high]) >= TOLERANCE);
        }
    }
    printf("%.6f\n", wins[0][0]);
}
