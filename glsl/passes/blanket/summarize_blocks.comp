// Notes which sheets and patches each block of a tile has, and how high they lie. A subgroup takes a block.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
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

// Returns the most layers that a column of the block has.
uint summarize(uint slot, uint block, inout BlockSummary summary) {
    uint max_layers = 0;
    for (uint place = gl_SubgroupInvocationID; place < BLOCK_NODES; place += min(gl_SubgroupSize, GROUP_SIZE)) {
        Node node = node_of_block(block, place);
        uint layer_count = load_surface(slot, Node(node.xy, 0)).traits.layer_count;
        if (node.z < layer_count) add_node(summary, slot, corner_at(slot, node), place);
        max_layers = max(max_layers, layer_count);
    }
    vec4 maxima = subgroupMax(vec4(-summary.low, summary.high, summary.max_slope, summary.max_lift));
    uint sheets = subgroupOr(summary.sheets);
    summary = BlockSummary(-maxima.x, maxima.y, maxima.z, maxima.w, sheets, subgroupOr(summary.patches));
    return subgroupMax(max_layers);
}

void store_summary(uint slot, uint block, BlockSummary summary) {
    uint maxima = packHalf2x16(vec2(summary.max_slope, summary.max_lift));
    uvec4 bounds = uvec4(floatBitsToUint(vec2(summary.low, summary.high)), maxima, summary.sheets);
    imageStore(made_summaries, summary_texel(slot, block, 0), bounds);
    imageStore(made_summaries, summary_texel(slot, block, 1), summary.patches);
}

void main() {
    uint slot = raised_tile().slot;
    for (uint i = gl_SubgroupID; i < SUMMARIES_PER_GROUP; i += gl_NumSubgroups) {
        uint first_block = gl_WorkGroupID.x * SUMMARIES_PER_GROUP + i;
        uint layer = 0;
        for (uint layer_count = 1; layer < layer_count; layer++) {
            BlockSummary summary = EMPTY_BLOCK;
            layer_count = summarize(slot, first_block + layer * BLANKET_LAYER_BLOCKS, summary);
            if (subgroupElect()) store_summary(slot, first_block + layer * BLANKET_LAYER_BLOCKS, summary);
        }
        for (; layer < BLANKET_LAYERS && subgroupElect(); layer++) {
            store_summary(slot, first_block + layer * BLANKET_LAYER_BLOCKS, EMPTY_BLOCK);
        }
    }
}
