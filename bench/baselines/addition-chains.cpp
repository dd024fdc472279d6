// UVa 529. Iterative deepening over chains in which each term is the last plus an earlier one,
// largest first. A term is dropped if doubling it at every step left falls short of the target.
#include "io.h"

constexpr int MAX_TERMS = 32;

int target, terms;
int chain[MAX_TERMS] = {1};

// Whether the first `length` terms extend to a chain of `terms` terms that ends in the target.
bool extend(int length) {
    const int last = chain[length - 1];
    if (length == terms) return last == target;
    for (int earlier = length; earlier--;) {
        const int next = last + chain[earlier];
        if (next > target) continue;
        if (next << (terms - length - 1) < target) break;
        chain[length] = next;
        if (extend(length + 1)) return true;
    }
    return false;
}

int main() {
    while ((target = in.number())) {
        terms = 1;
        while (!extend(1)) ++terms;
        for (int i = 0; i < terms; ++i) out << chain[i] << (i + 1 < terms ? " " : "\n");
    }
}
