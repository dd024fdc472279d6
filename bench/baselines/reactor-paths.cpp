// Advent of Code 2025, day 11. DFS with a memo over the device and which of `dac` and `fft` the
// path has passed. A name is packed into 64 bits, and a hash table gives it a number.
#include <cstdint>
#include <cstdio>
#include <vector>

#include "io.h"

constexpr int MODULUS = 1'000'000'007, SLOT_BITS = 20, SLOTS = 1 << SLOT_BITS;
constexpr int MAX_DEVICES = SLOTS / 2, DAC = 1, FFT = 2, BOTH = DAC | FFT;

uint64_t slot_name[SLOTS];
int slot_device[SLOTS], devices, last_device;
std::vector<int> outputs;
int outputs_begin[MAX_DEVICES], outputs_end[MAX_DEVICES], mark[MAX_DEVICES];
int memo[MAX_DEVICES][BOTH + 1];  // one more than the count, and 0 until known

// Moves `at` past the name.
int read_device(const char*& at) {
    uint64_t name = 0;
    while (*at >= 'a') name = name << 8 | *at++;
    size_t slot = name * 0x9E3779B97F4A7C15 >> (64 - SLOT_BITS);
    while (slot_name[slot] && slot_name[slot] != name) slot = (slot + 1) % SLOTS;
    if (!slot_name[slot]) slot_name[slot] = name, slot_device[slot] = devices++;
    return slot_device[slot];
}

int device_named(const char* name) { return read_device(name); }

void read_wires() {
    static char text[1 << 25];
    text[fread(text, 1, sizeof text - 1, stdin)] = '\0';
    for (const char* at = text; *at; at += *at != '\0') {
        const int device = read_device(at);
        at += *at == ':';
        outputs_begin[device] = outputs.size();
        while (*at == ' ') outputs.push_back(read_device(++at));
        outputs_end[device] = outputs.size();
    }
}

int paths(int device, int passed) {
    if (device == last_device) return passed == BOTH;
    int& known = memo[device][passed];
    if (!known) {
        long long total = 0;
        for (int i = outputs_begin[device]; i < outputs_end[device]; ++i)
            total += paths(outputs[i], passed | mark[outputs[i]]);
        known = total % MODULUS + 1;
    }
    return known - 1;
}

int main() {
    read_wires();
    last_device = device_named("out");
    mark[device_named("dac")] = DAC;
    mark[device_named("fft")] = FFT;
    out << paths(device_named("svr"), 0) << "\n";
}
