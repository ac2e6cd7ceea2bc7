// How the blanket's triangles are numbered. A block of nodes takes the place of an instance.
//
// A cell whose four corners are linked is a *sheet* of two triangles. In any other cell, each run of linked corners
// is a *patch*, which is named by its first node and the direction in which that has no link.
#ifndef BLANKET_BLOCKS_GLSL
#define BLANKET_BLOCKS_GLSL

#include "snow/blanket/tiles.glsl"

const uint BLOCK_NODES = BLANKET_BLOCK_WIDTH * BLANKET_BLOCK_HEIGHT;

// The forms of a piece. The rim of a patch has more bands the nearer it is.
const uint SHEET = 0;
const uint FAR_PATCH = 1;
const uint COARSE_PATCH = 2;
const uint FINE_PATCH = 3;

// A patch has a fan on top, and then four triangles for each band of its rim. All but a far one end with a fifth
// triangle of the fan, which few need, and with an icicle.
const uint FIRST_RIM_TRIANGLE = 4;
const uint FAN_TRIANGLES = 5;

uint triangle_count_bits(uint form) { return form == SHEET ? 1 : 2 + form; }

uint triangle_count_of(uint form) { return 1u << triangle_count_bits(form); }

uint rim_band_count(uint form) { return form == FAR_PATCH ? 1 : triangle_count_of(form) / 4 - 2; }

// One triangle of a block.
struct PieceTriangle {
    uint form;
    uint piece; // the first node's place in the block; for a patch, plus its direction times BLOCK_NODES
    uint index;
};

// Its number has the form above the piece above the index.
const uint PIECE_SHIFT = 5;
const uint FORM_SHIFT = 12;

uint number_of(PieceTriangle triangle) {
    return triangle.form << FORM_SHIFT | triangle.piece << PIECE_SHIFT | triangle.index;
}

PieceTriangle triangle_numbered(uint number) {
    const uint INDEX_MASK = (1u << PIECE_SHIFT) - 1;
    const uint PIECE_MASK = (1u << FORM_SHIFT - PIECE_SHIFT) - 1;
    return PieceTriangle(number >> FORM_SHIFT, number >> PIECE_SHIFT & PIECE_MASK, number & INDEX_MASK);
}

// Blocks are counted within their tile, and `place` within its block.
Node node_of_block(uint block, uint place) {
    uint column = block % BLANKET_BLOCK_COLUMNS * BLANKET_BLOCK_WIDTH + place % BLANKET_BLOCK_WIDTH;
    uint row = block / BLANKET_BLOCK_COLUMNS * BLANKET_BLOCK_HEIGHT + place / BLANKET_BLOCK_WIDTH;
    return Node(column, row % BLANKET_NODES, row / BLANKET_NODES);
}

// What culling needs to know of a block. It takes two texels.
struct BlockSummary {
    float low;
    float high;
    float max_slope;
    float max_lift;
    uint sheets; // a bit for each node that starts one
    uvec4 patches; // the same, in a word for each direction
};

layout(set = PASS_SET) uniform utexture2DArray block_summaries;

ivec3 summary_texel(uint slot, uint block, uint half_index) {
    return ivec3(2 * (block % BLANKET_BLOCK_COLUMNS) + half_index, block / BLANKET_BLOCK_COLUMNS, slot);
}

BlockSummary load_summary(uint slot, uint block) {
    uvec4 quad = texelFetch(block_summaries, summary_texel(slot, block, 0), 0);
    vec2 maxima = unpackHalf2x16(quad.z);
    uvec4 patches = texelFetch(block_summaries, summary_texel(slot, block, 1), 0);
    return BlockSummary(uintBitsToFloat(quad.x), uintBitsToFloat(quad.y), maxima.x, maxima.y, quad.w, patches);
}

// Some of a block's sheets or patches, as one entry of a queue of clusters holds them.
struct PieceRun {
    uint form;
    uint first; // counting only the pieces that exist
    uint count;
};

uint pack_run(PieceRun run) { return run.form << 16 | run.first << 8 | run.count; }

PieceRun unpack_run(uint word) { return PieceRun(word >> 16, word >> 8 & 0xFFu, word & 0xFFu); }

uint triangle_count_of(PieceRun run) { return run.count << triangle_count_bits(run.form); }

// The place of the set bit that has `rank` others below it.
uint find_set_bit(uvec4 words, uint rank) {
    uvec3 counts = uvec3(bitCount(words.xyz));
    uvec3 ends = uvec3(counts.x, counts.x + counts.y, counts.x + counts.y + counts.z);
    uint place = rank < ends.x ? 0 : rank < ends.y ? 32 : rank < ends.z ? 64 : 96;
    uint word = rank < ends.x ? words.x : rank < ends.y ? words.y : rank < ends.z ? words.z : words.w;
    rank -= rank < ends.x ? 0 : rank < ends.y ? ends.x : rank < ends.z ? ends.y : ends.z;
    for (uint width = 16; width > 0; width /= 2) {
        uint below = bitCount(word & (1u << width) - 1);
        uint skipped = rank >= below ? width : 0;
        rank -= rank >= below ? below : 0;
        word >>= skipped;
        place += skipped;
    }
    return place;
}

PieceTriangle triangle_of_run(BlockSummary summary, PieceRun run, uint index) {
    uvec4 pieces = run.form == SHEET ? uvec4(summary.sheets, 0, 0, 0) : summary.patches;
    uint rank = run.first + (index >> triangle_count_bits(run.form));
    return PieceTriangle(run.form, find_set_bit(pieces, rank), index & triangle_count_of(run.form) - 1);
}

#endif
