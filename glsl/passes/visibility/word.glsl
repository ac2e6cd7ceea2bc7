// A visibility word: 64 bits of depth above an instance's slot and a triangle's number, or 0 for nothing.
// atomicMax keeps the nearest. Ids follow the scene, not the drawing order, so ties always end the same way.
#ifndef WORD_GLSL
#define WORD_GLSL

#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require

#include "common/frame.glsl"

// Depths from 2^-31 to 1 differ only in the lowest 28 bits of their floats.
const uint DEPTH_BITS = 28;
const uint FARTHEST_DEPTH_BITS = 96u << 23;
// So far above the farthest, a depth is not 0 even in a word that has few bits left for it.
const uint MIN_DEPTH_BITS = FARTHEST_DEPTH_BITS + 0x10000u;

struct TriangleId {
    uint slot;
    uint number;
};

uint64_t first_narrow_id() { return uint64_t(frame.ids.wide_slots) << frame.ids.wide_bits; }

uint64_t pack_id(uint slot, uint number) {
    if (slot < frame.ids.wide_slots) return uint64_t(slot) << frame.ids.wide_bits | number;
    return first_narrow_id() + (uint64_t(slot - frame.ids.wide_slots) << frame.ids.narrow_bits | number);
}

TriangleId unpack_id(uint64_t word) {
    uint64_t id = word & ((1ul << frame.ids.bits) - 1);
    bool is_wide = id < first_narrow_id();
    uint number_bits = is_wide ? frame.ids.wide_bits : frame.ids.narrow_bits;
    uint first_slot = is_wide ? 0 : frame.ids.wide_slots;
    id -= is_wide ? 0ul : first_narrow_id();
    return TriangleId(first_slot + uint(id >> number_bits), uint(id) & ((1u << number_bits) - 1));
}

// The bits of a word's high half that the id leaves free.
uint depth_mask() { return ~0u << (frame.ids.bits - 32); }

uint64_t pack_visibility(float depth, uint64_t id) {
    // Positive floats order as their bits do.
    uint bits = max(floatBitsToUint(depth), MIN_DEPTH_BITS);
    uint code = (bits - FARTHEST_DEPTH_BITS) << (32 - DEPTH_BITS);
    return packUint2x32(uvec2(0, code & depth_mask())) | id;
}

// Zero where nothing is.
float unpack_depth(uint64_t word) {
    uint code = unpackUint2x32(word).y & depth_mask();
    return code == 0 ? 0.0 : uintBitsToFloat((code >> (32 - DEPTH_BITS)) + FARTHEST_DEPTH_BITS);
}

// In the snow's layer, the lowest bit of the depth tells the blanket's ids from those of caps.
const uint BLANKET_NUMBER_BITS = 14;

uint64_t blanket_bit() { return 1ul << frame.ids.bits; }

bool is_of_blanket(uint64_t word) { return (word & blanket_bit()) != 0ul; }

// The slot is that of a block.
uint64_t pack_blanket_id(uint slot, uint number) {
    return blanket_bit() | uint64_t(slot) << BLANKET_NUMBER_BITS | number;
}

TriangleId unpack_blanket_id(uint64_t word) {
    uint64_t id = word & (blanket_bit() - 1);
    return TriangleId(uint(id >> BLANKET_NUMBER_BITS), uint(id) & (1u << BLANKET_NUMBER_BITS) - 1);
}

// Where a pixel is, in a buffer of whole pictures one after another.
uint pixel_index(ivec2 pixel, uint layer) {
    ivec2 size = frame.camera.size;
    return uint((int(layer) * size.y + pixel.y) * size.x + pixel.x);
}

#endif
