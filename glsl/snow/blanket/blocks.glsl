// How the blanket's triangles are numbered. A block of nodes takes the place of an instance.
//
// A cell whose four corners are linked is a *sheet* of two triangles. In any other cell, each run of linked corners
// is a *patch*, which is named by its first node and the direction in which that has no link.
#ifndef BLANKET_BLOCKS_GLSL
#define BLANKET_BLOCKS_GLSL

#include "snow/blanket/tiles.glsl"

const uint BLOCK_NODES = BLANKET_BLOCK_WIDTH * BLANKET_BLOCK_HEIGHT;
const uint SHEET_TRIANGLES = 2 * BLOCK_NODES;

// A patch has a fan on top, a rim of some bands with four triangles each, and an icicle.
const uint FAN_TRIANGLES = 5;
const uint ICICLE_TRIANGLES = 3;
const uint COARSE_PATCH_TRIANGLES = 16;
const uint FINE_PATCH_TRIANGLES = 32;

uint patch_triangle_count(bool is_fine) { return is_fine ? FINE_PATCH_TRIANGLES : COARSE_PATCH_TRIANGLES; }

uint rim_band_count(bool is_fine) { return (patch_triangle_count(is_fine) - FAN_TRIANGLES - ICICLE_TRIANGLES) / 4; }

// A patch's index is its direction times BLOCK_NODES, plus its first node's place in the block.
uint patch_triangle_number(uint patch_index, bool is_fine, uint triangle) {
    return SHEET_TRIANGLES + (2 * patch_index + uint(is_fine)) * FINE_PATCH_TRIANGLES + triangle;
}

// Blocks are counted within their tile, and `place` within its block.
Node node_of_block(uint block, uint place) {
    int column = int(block % BLANKET_BLOCK_COLUMNS) * BLANKET_BLOCK_WIDTH + int(place) % BLANKET_BLOCK_WIDTH;
    int row = int(block / BLANKET_BLOCK_COLUMNS) * BLANKET_BLOCK_HEIGHT + int(place) / BLANKET_BLOCK_WIDTH;
    return Node(column, row % BLANKET_NODES, row / BLANKET_NODES);
}

// What culling needs to know of a block. It takes two texels.
struct BlockSummary {
    float low;
    float high;
    float max_slope;
    float max_lift;
    bool has_sheets;
    uvec4 patches; // a bit for each node, in a word for each direction
};

ivec3 summary_texel(uint slot, uint block, int half_index) {
    return ivec3(2 * (block % BLANKET_BLOCK_COLUMNS) + half_index, block / BLANKET_BLOCK_COLUMNS, slot);
}

BlockSummary load_summary(usampler2DArray summaries, uint slot, uint block) {
    uvec4 quad = texelFetch(summaries, summary_texel(slot, block, 0), 0);
    vec2 maxima = unpackHalf2x16(quad.z);
    uvec4 patches = texelFetch(summaries, summary_texel(slot, block, 1), 0);
    return BlockSummary(uintBitsToFloat(quad.x), uintBitsToFloat(quad.y), maxima.x, maxima.y, quad.w != 0, patches);
}

// The second word of a queue entry that holds up to 64 triangles' worth of patches. For sheets it is 0.
const uint PATCH_INDEX_BITS = 7;
const uint ENTRY_COUNT_SHIFT = 4 * PATCH_INDEX_BITS;
const uint ENTRY_IS_FINE = 1u << 31;

uint entry_triangle_count(uint entry) {
    if (entry == 0) return SHEET_TRIANGLES;
    return (entry >> ENTRY_COUNT_SHIFT & 7u) * patch_triangle_count((entry & ENTRY_IS_FINE) != 0);
}

uint entry_triangle_number(uint entry, uint index) {
    if (entry == 0) return index;
    bool is_fine = (entry & ENTRY_IS_FINE) != 0;
    uint which = is_fine ? index / FINE_PATCH_TRIANGLES : index / COARSE_PATCH_TRIANGLES;
    uint patch_index = bitfieldExtract(entry, int(which * PATCH_INDEX_BITS), int(PATCH_INDEX_BITS));
    return patch_triangle_number(patch_index, is_fine, index - which * patch_triangle_count(is_fine));
}

#endif
