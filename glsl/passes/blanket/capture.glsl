// The surfaces that the rasteriser finds in each column, as it looks straight down.
//
// Heights are cut into slabs, and a column keeps the highest surface in each of its few highest and lowest slabs.
// Those are the ones that snow can reach. As with blended layers, the result does not depend on the drawing order.
#ifndef BLANKET_CAPTURE_GLSL
#define BLANKET_CAPTURE_GLSL

#include "common/quads.glsl"
#include "passes/blanket/region.glsl"
#include "passes/visibility/word.glsl"

// shared with Rust
// A column's words. Each is a height code above a triangle's id, or 0.
const uint KEPT_SLABS = 3;
const uint FIRST_HIGH_WORD = 0;
// The slab's bits are inverted in these, so that atomicMax keeps the lowest.
const uint FIRST_LOW_WORD = KEPT_SLABS;
const uint HIGHEST_LEAF_WORD = 2 * KEPT_SLABS;
// And all bits in this one.
const uint LOWEST_LEAF_WORD = HIGHEST_LEAF_WORD + 1;
// One for each direction: see ledges.glsl.
const uint FIRST_LEDGE_WORD = LOWEST_LEAF_WORD + 1;
const uint CAPTURED_WORDS = FIRST_LEDGE_WORD + 4;
// end of shared

uint captured_index(Region region, ivec2 column, uint word) {
    ivec2 texel = region.corner + column;
    return (uint(texel.y) * CAPTURED_WORDS + word) * REGION_ATLAS_SIDE + uint(texel.x);
}

ivec2 captured_texel(uint index) {
    return ivec2(index % REGION_ATLAS_SIDE, index / (REGION_ATLAS_SIDE * CAPTURED_WORDS));
}

Word slab_bits(Region region) { return Word(0, region.slab_mask); }

float captured_height(Region region, Word word) {
    return region.lowest + float(word.y & frame.ids.depth_mask) / region.codes_per_metre;
}

#ifdef WRITES_WORDS
#include "passes/visibility/word_writer.glsl"

layout(set = PASS_SET) restrict buffer CapturedWords { StoredWord captured_words[]; };

// Sorts a word into a list with one word for each slab. Returns the one that falls off its end, or 0.
Word insert_by_slab(Region region, ivec2 column, uint first_word, Word word) {
    for (uint i = 0; i < KEPT_SLABS && word != NO_WORD; i++) {
        Word was_there = ATOMIC_MAX_WORD(captured_words[captured_index(region, column, first_word + i)], word);
        bool is_same_slab = ((was_there ^ word) & slab_bits(region)) == NO_WORD;
        word = is_same_slab ? NO_WORD : lesser_word(was_there, word);
    }
    return word;
}

void capture_surface(Region region, ivec2 column, float height, Word id, bool is_leaf) {
    uint code = uint(max(height - region.lowest, region.slab) * region.codes_per_metre);
    Word word = Word(0, code & frame.ids.depth_mask) | id;
    if (is_leaf) {
        ATOMIC_MAX_WORD(captured_words[captured_index(region, column, HIGHEST_LEAF_WORD)], word);
        ATOMIC_MAX_WORD(captured_words[captured_index(region, column, LOWEST_LEAF_WORD)], ~word);
        return;
    }
    Word lower = insert_by_slab(region, column, FIRST_HIGH_WORD, word);
    if (lower != NO_WORD) insert_by_slab(region, column, FIRST_LOW_WORD, lower ^ slab_bits(region));
}
#else
DECLARE_PASS_QUADS(captured)

Word load_captured(uint index) {
    uvec4 pair = captured_quad(index / 2);
    return (index & 1u) == 0 ? pair.xy : pair.zw;
}
#endif

#endif
