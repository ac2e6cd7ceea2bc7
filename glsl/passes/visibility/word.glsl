// A visibility word: 64 bits of depth above an instance's slot and a triangle's number, or 0 for nothing.
// atomicMax keeps the nearest. Ids follow the scene, not the drawing order, so ties always end the same way.
#ifndef WORD_GLSL
#define WORD_GLSL

#include "common/frame.glsl"
#include "common/wide.glsl"

#define Word Wide
const Word NO_WORD = Word(0);

// What a buffer of words holds. A shader that uses word_writer.glsl defines WRITES_WORDS before all else.
#if defined(WRITES_WORDS) && !defined(PORTABLE)
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#define StoredWord uint64_t
#define LOAD_WORD(place) unpackUint2x32(place)
#else
#define StoredWord Word
#define LOAD_WORD(place) (place)
#endif

// shared with Rust
const uint OPAQUE_LAYER = 0;
// Natural snow has a second layer, for the nearest triangle of the blanket or a cap.
const uint SNOW_LAYER = 1;
// end of shared

// Depths from 2^-31 to 1 differ only in the lowest 28 bits of their floats.
const uint DEPTH_BITS = 28;
const uint FARTHEST_DEPTH_BITS = 96u << 23; // of 2^-31, whose exponent is stored as 127 - 31
// So far above the farthest, a depth is not 0 even in a word that has few bits left for it.
const uint MIN_DEPTH_BITS = FARTHEST_DEPTH_BITS + 0x10000u;

struct TriangleId {
    uint slot;
    uint number;
};

Word id_in(Word word) { return Word(word.x, word.y & ~frame.ids.depth_mask); }

Word first_narrow_id() { return shifted_left(frame.ids.wide_slots, frame.ids.wide_bits); }

Word pack_id(uint slot, uint number) {
    bool is_wide = slot < frame.ids.wide_slots;
    Word first_of_slot = is_wide ? shifted_left(slot, frame.ids.wide_bits)
        : wide_sum(first_narrow_id(), shifted_left(slot - frame.ids.wide_slots, frame.ids.narrow_bits));
    return first_of_slot | Word(number, 0);
}

TriangleId unpack_id(Word word) {
    Word id = id_in(word);
    bool is_wide = is_less(id, first_narrow_id());
    uint number_bits = is_wide ? frame.ids.wide_bits : frame.ids.narrow_bits;
    uint first_slot = is_wide ? 0 : frame.ids.wide_slots;
    id = is_wide ? id : wide_difference(id, first_narrow_id());
    return TriangleId(first_slot + low_half_shifted_right(id, number_bits), id.x & (1u << number_bits) - 1);
}

Word pack_visibility(float depth, Word id) {
    // Positive floats order as their bits do.
    uint bits = max(floatBitsToUint(depth), MIN_DEPTH_BITS);
    uint code = (bits - FARTHEST_DEPTH_BITS) << (32 - DEPTH_BITS);
    return Word(0, code & frame.ids.depth_mask) | id;
}

// Zero where nothing is.
float unpack_depth(Word word) {
    uint code = word.y & frame.ids.depth_mask;
    return code == 0 ? 0.0 : uintBitsToFloat((code >> (32 - DEPTH_BITS)) + FARTHEST_DEPTH_BITS);
}

// In the snow's layer, the lowest bit of the depth tells the blanket's ids from those of caps.
const uint BLANKET_NUMBER_BITS = 14;

Word blanket_bit() { return Word(0, 1u << frame.ids.bits - 32); }

bool is_of_blanket(Word word) { return (word & blanket_bit()) != NO_WORD; }

// The slot is that of a block.
Word pack_blanket_id(uint slot, uint number) {
    return blanket_bit() | shifted_left(slot, BLANKET_NUMBER_BITS) | Word(number, 0);
}

TriangleId unpack_blanket_id(Word word) {
    const uint NUMBER_MASK = (1u << BLANKET_NUMBER_BITS) - 1;
    return TriangleId(low_half_shifted_right(id_in(word), BLANKET_NUMBER_BITS), word.x & NUMBER_MASK);
}

// Of an opaque fragment in one of the layers.
Word pack_fragment(float depth, Word id, uint layer) {
    return layer == OPAQUE_LAYER ? pack_visibility(depth, id) : pack_visibility(depth, NO_WORD) & ~blanket_bit() | id;
}

// Where a pixel is, in a buffer of whole pictures one after another.
uint pixel_index(ivec2 pixel, uint layer) {
    ivec2 size = frame.camera.size;
    return uint((int(layer) * size.y + pixel.y) * size.x + pixel.x);
}

#endif
