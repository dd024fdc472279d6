// A set of nonzero 64-bit keys: open addressing, in a table that doubles when half full.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

class KeySet {
  public:
    explicit KeySet(int bits) : slots(size_t{1} << bits), mask(slots.size() - 1), bits(bits) {}

    // True if the key is new.
    bool add(uint64_t key) {
        size_t at = key * 0x9E3779B97F4A7C15 >> (64 - bits);
        for (; slots[at]; at = (at + 1) & mask)
            if (slots[at] == key) return false;
        slots[at] = key;
        if (2 * ++count > mask) grow();
        return true;
    }

  private:
    [[gnu::noinline]] void grow() {
        KeySet larger(bits + 1);
        for (const uint64_t key : slots)
            if (key) larger.add(key);
        *this = std::move(larger);
    }

    std::vector<uint64_t> slots;
    size_t mask, count = 0;
    int bits;
};
