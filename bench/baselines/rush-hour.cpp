// Rush Hour. BFS over every position within reach. A position is three bits a car, kept in an
// open-addressed table, and a slide is tested against a bit mask of the taken squares.
#include <cstdint>
#include <vector>

#include "io.h"

using Squares = uint64_t;
using Position = uint64_t;

struct Car {
    Squares covers[5];  // by its place along the lane
    int last_place;
};

struct Entry {
    Position position;
    Squares taken;
};

// The positions met so far, in order and in a hash table.
class Seen {
  public:
    std::vector<Entry> queue;

    void reset() { queue.clear(), rebuild(10); }

    void add(Position position, Squares taken) {
        Position& slot = slot_of(position);
        if (slot == position) return;
        slot = position;
        queue.push_back({position, taken});
        if (4 * queue.size() > slots.size()) rebuild(bits + 2);
    }

  private:
    static constexpr Position EMPTY = ~Position{0};

    Position& slot_of(Position position) {
        size_t at = position * 0x9E3779B97F4A7C15 >> (64 - bits);
        while (slots[at] != position && slots[at] != EMPTY) at = (at + 1) & (slots.size() - 1);
        return slots[at];
    }

    void rebuild(int new_bits) {
        bits = new_bits;
        slots.assign(size_t{1} << bits, EMPTY);
        for (const Entry& entry : queue) slot_of(entry.position) = entry.position;
    }

    std::vector<Position> slots;
    int bits = 0;
};

int main() {
    Seen seen;
    while (in.more()) {
        char text[36];
        in.word(text, 36);
        Squares parked[26] = {}, taken = 0;
        for (int square = 0; square < 36; ++square) {
            const bool is_car = text[square] >= 'A' && text[square] <= 'Z';
            if (is_car) parked[text[square] - 'A'] |= Squares{1} << square;
            if (is_car || text[square] == 'x') taken |= Squares{1} << square;
        }

        Car cars[18];
        int count = 0;
        Position start = 0;
        for (const Squares squares : parked) {
            if (!squares) continue;
            const int first = __builtin_ctzll(squares), step = squares >> first & 2 ? 1 : 6;
            const int place = step == 1 ? first % 6 : first / 6;
            Car& car = cars[count];
            car.last_place = 6 - __builtin_popcountll(squares);
            for (int to = 0; to <= car.last_place; ++to)
                car.covers[to] = squares >> place * step << to * step;
            start |= Position(place) << 3 * count++;
        }

        seen.reset();
        seen.add(start, taken);
        int fewest = -1, slides = 0;
        for (size_t at = 0, level_end = 1; at < seen.queue.size(); ++at) {
            if (at == level_end) ++slides, level_end = seen.queue.size();
            const Entry entry = seen.queue[at];
            if (fewest < 0 && int(entry.position & 7) == cars[0].last_place) fewest = slides;
            for (int i = 0; i < count; ++i) {
                const Car& car = cars[i];
                const int place = entry.position >> 3 * i & 7;
                const Squares others = entry.taken ^ car.covers[place];
                auto slide = [&](int to) {
                    if (car.covers[to] & others) return false;
                    const Position change = Position(place ^ to) << 3 * i;
                    seen.add(entry.position ^ change, others | car.covers[to]);
                    return true;
                };
                for (int to = place - 1; to >= 0 && slide(to);) --to;
                for (int to = place + 1; to <= car.last_place && slide(to);) ++to;
            }
        }
        out << fewest << " " << static_cast<long long>(seen.queue.size()) << "\n";
    }
}
