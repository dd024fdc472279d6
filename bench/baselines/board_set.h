// A set of nonzero 32-bit boards: open addressing, in a table that never grows.
#pragma once

#include <cstdint>
#include <cstring>

class BoardSet {
  public:
    static constexpr int BITS = 20, SLOTS = 1 << BITS;

    void clear() { memset(slots, 0, sizeof slots); }

    // True if the board is new.
    bool add(uint32_t board) {
        uint32_t at = board * 2654435761u >> (32 - BITS);
        for (; slots[at]; at = (at + 1) % SLOTS)
            if (slots[at] == board) return false;
        slots[at] = board;
        return true;
    }

  private:
    uint32_t slots[SLOTS];
};
