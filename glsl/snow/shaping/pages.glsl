// Pressed marks lie in pages: square maps of the lowest height that anything has reached. Falling snow raises all marks
// alike, so a texel keeps its height less the snow that had fallen by then.
#ifndef SHAPING_PAGES_GLSL
#define SHAPING_PAGES_GLSL

// shared with Rust
// Neighbouring pages share a row of texels.
const int PAGE_TEXELS = 32;
const int PAGE_CELLS = PAGE_TEXELS - 1;
const float PAGE_TEXEL_SIZE = 0.03125;
const uint PAGE_BITS = 14;
const uint PAGE_COUNT = 1u << PAGE_BITS;
// In metres. The side of a mark is this wide.
const float PRESS_MARGIN = 0.125;

// The first quads of the buffer are a hash table with chains, and the pages follow. Slots count from 1.
struct PageRow {
    ivec2 index;
    uint next_slot;
    uint first_slot; // of the pages that have this row's hash
};

const uint PAGE_HASH_X = 0x9E3779B1u;
const uint PAGE_HASH_Z = 0x85EBCA77u;
// end of shared

// Higher than any mark.
const float NOT_PRESSED = 1e30;

uint page_word_index(uint slot, ivec2 texel) {
    return 4 * PAGE_COUNT + ((slot - 1) * PAGE_TEXELS + texel.y) * PAGE_TEXELS + texel.x;
}

// Lower heights get larger words, for atomicMax. A word of 0 is no mark.
uint pack_pressed_height(float height) {
    uint bits = floatBitsToUint(height);
    return bits >> 31 != 0 ? bits : ~bits & 0x7FFFFFFFu;
}

float unpack_pressed_height(uint word) {
    return word == 0 ? NOT_PRESSED : uintBitsToFloat(word >> 31 != 0 ? word : ~word & 0x7FFFFFFFu);
}

#endif
