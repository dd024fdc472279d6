// UVa 129. Backtracking in alphabetical order, which counts words until it reaches the one wanted.
// Only the blocks that end at the new letter are compared.
#include "io.h"

constexpr int MAX_LENGTH = 80, GROUP = 4, LINE = 16 * GROUP;

char text[MAX_LENGTH];
int letters, words_to_skip, found_length;

inline bool ends_in_repeat(int last) {
    for (int block = 1; 2 * block <= last + 1; ++block) {
        int same = 0;
        while (same < block && text[last - same] == text[last - same - block]) ++same;
        if (same == block) return true;
    }
    return false;
}

bool extend(int length) {
    if (words_to_skip-- == 0) return found_length = length, true;
    if (length == MAX_LENGTH) return false;
    for (int letter = 0; letter < letters; ++letter) {
        text[length] = 'A' + letter;
        if (!ends_in_repeat(length) && extend(length + 1)) return true;
    }
    return false;
}

int main() {
    while ((words_to_skip = in.number())) {  // the empty word comes first
        letters = in.number();
        extend(0);
        for (int at = 0; at < found_length; ++at) {
            if (at && at % GROUP == 0) out << (at % LINE ? " " : "\n");
            const char letter[] = {text[at], '\0'};
            out << letter;
        }
        out << "\n" << found_length << "\n";
    }
}
