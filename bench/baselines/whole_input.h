// Input whose size is not given, for the puzzles that `io.h` cannot read.
#pragma once

#include <cstdio>
#include <string>

inline std::string whole_input() {
    std::string text;
    // A file tells its size, which saves regrowing; a pipe does not.
    if (fseek(stdin, 0, SEEK_END) == 0) text.reserve(ftell(stdin)), rewind(stdin);
    char block[1 << 16];
    while (const size_t count = fread(block, 1, sizeof block, stdin)) text.append(block, count);
    return text;
}
