// LeetCode 127. BFS over words of up to six letters, at five bits a letter. The dictionary is one
// bit for each possible word, cleared when the word is reached.
#include <cstdint>
#include <string>
#include <vector>

#include "io.h"

using Word = uint32_t;

Word packed(const char* letters, int length) {
    Word word = 0;
    for (int i = 0; i < length; ++i) word = word << 5 | (letters[i] - 'a');
    return word;
}

int fewest_changes(Word from, Word to, int length, std::vector<bool> unreached) {
    unreached[from] = false;
    std::vector<Word> level{from}, next;
    for (int changes = 0; !level.empty(); ++changes) {
        for (const Word word : level) {
            if (word == to) return changes;
            for (int shift = 0; shift < 5 * length; shift += 5) {
                const Word others = word & ~(Word{31} << shift);
                for (Word letter = 0; letter < 26; ++letter) {
                    const Word changed = others | letter << shift;
                    if (unreached[changed]) unreached[changed] = false, next.push_back(changed);
                }
            }
        }
        level.swap(next), next.clear();
    }
    return -1;
}

int main() {
    const std::string first = in.word(), last = in.word();
    const int length = first.size();
    std::vector<bool> dictionary(size_t{1} << 5 * length);
    for (int words = in.number(); words--;) {
        char letters[6];
        in.word(letters, length);
        dictionary[packed(letters, length)] = true;
    }
    const Word from = packed(first.data(), length), to = packed(last.data(), length);
    out << fewest_changes(from, to, length, std::move(dictionary)) << "\n";
}
