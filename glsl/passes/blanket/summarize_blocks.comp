// Notes which sheets and patches each block of a tile has, and how high they lie. A workgroup takes a few blocks.
#version 460
#include "common/workgroup.glsl"
#include "passes/blanket/raising.glsl"
#include "snow/blanket/blocks.glsl"
#include "snow/blanket/cells.glsl"

// shared with Rust
const uint SUMMARIES_PER_GROUP = 2;
// end of shared

layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray made_summaries;

const BlockSummary EMPTY_BLOCK = BlockSummary(-NO_SURFACE, NO_SURFACE, 0.0, 0.0, 0, uvec4(0));

void add_corner(inout BlockSummary summary, Corner corner) {
    summary.low = min(summary.low, corner.surface.top - max(corner.surface.lift, 0.0));
    summary.high = max(summary.high, corner.surface.top);
    summary.max_slope = max(summary.max_slope, max(abs(corner.surface.slope.x), abs(corner.surface.slope.y)));
    summary.max_lift = max(summary.max_lift, corner.surface.lift);
}

void add_node(inout BlockSummary summary, uint slot, Corner corner, uint place) {
    Sheet sheet = find_sheet(slot, corner);
    if (sheet.is_whole && sheet.has_body && is_within_cells(corner.node.xy, 1)) {
        summary.sheets |= 1u << place;
        add_corner(summary, corner);
        add_corner(summary, sheet.along_x);
        add_corner(summary, sheet.along_z);
        add_corner(summary, sheet.across);
        // The nodes' own slopes leave shapes out.
        vec2 rises = abs(vec2(sheet.along_x.surface.top, sheet.along_z.surface.top) - corner.surface.top);
        bool is_skirt = !is_within_cells(corner.node.xy, 0);
        if (HAS_SHAPING && !is_skirt) {
            summary.max_slope = max(summary.max_slope, max(rises.x, rises.y) / spacing_of(raised_tile().level));
        }
    }
    uint borders = corner.surface.traits.amount > 0.0 ? unlinked_directions(corner.surface.traits) : 0;
    for (; borders != 0; borders &= borders - 1) {
        uint direction = findLSB(borders) / 2;
        if (!is_within_cells(cell_of_patch(corner.node, direction), 1)) continue;
        Fan fan = walk_fan(slot, corner, direction, 2);
        if (fan.max_lift <= 0.0) continue;
        summary.patches |= uvec4(equal(uvec4(direction), uvec4(0, 1, 2, 3))) << place;
        add_corner(summary, corner);
        add_corner(summary, fan.before);
        add_corner(summary, fan.after);
        add_corner(summary, fan.last);
    }
}

// What threads have found of each block so far, as numbers that atomics can join.
struct SharedSummary {
    int maxima[4]; // see ordered()
    uint sheets;
    uint patches[4];
};
shared SharedSummary found[SUMMARIES_PER_GROUP][BLANKET_LAYERS];

// The bits of floats, changed so that they order as the floats do. It is its own inverse.
ivec4 ordered(ivec4 bits) { return bits ^ (bits >> 31 & 0x7FFFFFFF); }

SharedSummary to_shared(BlockSummary summary) {
    ivec4 maxima = ordered(floatBitsToInt(vec4(-summary.low, summary.high, summary.max_slope, summary.max_lift)));
    uvec4 patches = summary.patches;
    return SharedSummary(int[](maxima.x, maxima.y, maxima.z, maxima.w), summary.sheets,
                         uint[](patches.x, patches.y, patches.z, patches.w));
}

BlockSummary from_shared(SharedSummary it) {
    vec4 maxima = intBitsToFloat(ordered(ivec4(it.maxima[0], it.maxima[1], it.maxima[2], it.maxima[3])));
    uvec4 patches = uvec4(it.patches[0], it.patches[1], it.patches[2], it.patches[3]);
    return BlockSummary(-maxima.x, maxima.y, maxima.z, maxima.w, it.sheets, patches);
}

void join(uint index, uint layer, BlockSummary summary) {
    if (summary.sheets == 0 && summary.patches == uvec4(0)) return;
    SharedSummary own = to_shared(summary);
    atomicOr(found[index][layer].sheets, own.sheets);
    for (uint i = 0; i < 4; i++) {
        atomicMax(found[index][layer].maxima[i], own.maxima[i]);
        if (own.patches[i] != 0) atomicOr(found[index][layer].patches[i], own.patches[i]);
    }
}

void summarize_column(uint slot, uint index, uint place) {
    ivec2 column = node_of_block(gl_WorkGroupID.x * SUMMARIES_PER_GROUP + index, place).xy;
    uint layer_count = load_surface(slot, Node(column, 0)).traits.layer_count;
    for (uint layer = 0; layer < layer_count; layer++) {
        BlockSummary summary = EMPTY_BLOCK;
        add_node(summary, slot, corner_at(slot, Node(column, layer)), place);
        join(index, layer, summary);
    }
}

void store_summary(uint slot, uint block, BlockSummary summary) {
    uint maxima = packHalf2x16(vec2(summary.max_slope, summary.max_lift));
    uvec4 bounds = uvec4(floatBitsToUint(vec2(summary.low, summary.high)), maxima, summary.sheets);
    imageStore(made_summaries, summary_texel(slot, block, 0), bounds);
    imageStore(made_summaries, summary_texel(slot, block, 1), summary.patches);
}

void main() {
    const uint SUMMARIES = SUMMARIES_PER_GROUP * BLANKET_LAYERS;
    uint slot = raised_tile().slot;
    for (uint i = THREAD_IN_GROUP; i < SUMMARIES; i += GROUP_SIZE) {
        found[i / BLANKET_LAYERS][i % BLANKET_LAYERS] = to_shared(EMPTY_BLOCK);
    }
    barrier();
    for (uint i = THREAD_IN_GROUP; i < SUMMARIES_PER_GROUP * BLOCK_NODES; i += GROUP_SIZE) {
        summarize_column(slot, i / BLOCK_NODES, i % BLOCK_NODES);
    }
    barrier();
    for (uint i = THREAD_IN_GROUP; i < SUMMARIES; i += GROUP_SIZE) {
        uint index = i / BLANKET_LAYERS;
        uint layer = i % BLANKET_LAYERS;
        uint block = gl_WorkGroupID.x * SUMMARIES_PER_GROUP + index + layer * BLANKET_LAYER_BLOCKS;
        store_summary(slot, block, from_shared(found[index][layer]));
    }
}
