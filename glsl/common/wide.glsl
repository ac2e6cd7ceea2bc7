// Integers of 64 bits as a low and a high half, since many devices have none of their own.
#ifndef WIDE_GLSL
#define WIDE_GLSL

// A negative number is in two's complement.
#define Wide uvec2

Wide wide_product(int a, int b) {
    int high;
    int low;
    imulExtended(a, b, high, low);
    return Wide(low, high);
}

Wide wide_sum(Wide a, Wide b) {
    uint low = a.x + b.x;
    return Wide(low, a.y + b.y + uint(low < a.x));
}

Wide wide_difference(Wide a, Wide b) { return Wide(a.x - b.x, a.y - b.y - uint(a.x < b.x)); }

// It is rounded toward zero, and must be under 2^55.
Wide wide_from_float(float value) {
    const int UNIT = 1 << 24;
    float units = trunc(value / float(UNIT));
    return wide_sum(wide_product(int(units), UNIT), wide_product(int(value - units * float(UNIT)), 1));
}

int wide_sign(Wide value) { return mix(int(value != Wide(0)), -1, int(value.y) < 0); }

// For numbers without a sign.
bool is_less(Wide a, Wide b) { return mix(a.x < b.x, a.y < b.y, a.y != b.y); }

// These two take from 0 to 31 bits. A single shift by 32 would be undefined, so each is done in two steps.
Wide shifted_left(uint value, uint bits) { return Wide(value << bits, value >> 1 >> 31 - bits); }

uint low_half_shifted_right(Wide value, uint bits) { return value.x >> bits | value.y << 1 << 31 - bits; }

#endif
