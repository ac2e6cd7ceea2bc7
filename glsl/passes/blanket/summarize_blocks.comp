// Notes which sheets and patches each block of a tile has, and how high they lie. A thread takes a block.
#version 460
#include "common/workgroup.glsl"
#include "passes/blanket/raising.glsl"
#include "snow/blanket/blocks.glsl"
#include "snow/blanket/cells.glsl"

layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray made_summaries;

void add_corner(inout BlockSummary summary, Corner corner) {
    summary.low = min(summary.low, corner.surface.top - max(corner.surface.lift, 0.0));
    summary.high = max(summary.high, corner.surface.top);
    summary.max_slope = max(summary.max_slope, length(corner.surface.slope));
    summary.max_lift = max(summary.max_lift, corner.surface.lift);
}

void add_node(inout BlockSummary summary, uint slot, Corner corner, uint place) {
    Sheet sheet = find_sheet(slot, corner);
    if (sheet.is_whole && sheet.has_body && is_within_cells(corner.node.xy, 1)) {
        summary.has_sheets = true;
        add_corner(summary, corner);
        add_corner(summary, sheet.along_x);
        add_corner(summary, sheet.along_z);
        add_corner(summary, sheet.across);
    }
    for (uint borders = unlinked_directions(corner.surface.traits); borders != 0; borders &= borders - 1) {
        uint direction = findLSB(borders) / 2;
        Fan fan = walk_fan(slot, corner, direction, 2);
        if (fan.max_lift <= 0.0 || !is_within_cells(cell_of_patch(corner.node, direction), 0)) continue;
        summary.patches |= uvec4(equal(uvec4(direction), uvec4(0, 1, 2, 3))) << place;
        add_corner(summary, corner);
        add_corner(summary, fan.before);
        add_corner(summary, fan.after);
        add_corner(summary, fan.last);
    }
}

void main() {
    uint slot = raised_tile().slot;
    uint block = gl_GlobalInvocationID.x;
    BlockSummary summary = BlockSummary(-NO_SURFACE, NO_SURFACE, 0.0, 0.0, false, uvec4(0));
    uint present = 0;
    for (uint place = 0; place < BLOCK_NODES; place++) {
        Node node = node_of_block(block, place);
        present |= uint(node.z < load_surface(slot, Node(node.xy, 0)).traits.layer_count) << place;
    }
    for (; present != 0; present &= present - 1) {
        uint place = findLSB(present);
        add_node(summary, slot, corner_at(slot, node_of_block(block, place)), place);
    }
    uint maxima = packHalf2x16(vec2(summary.max_slope, summary.max_lift));
    uvec4 bounds = uvec4(floatBitsToUint(vec2(summary.low, summary.high)), maxima, uint(summary.has_sheets));
    imageStore(made_summaries, summary_texel(slot, block, 0), bounds);
    imageStore(made_summaries, summary_texel(slot, block, 1), summary.patches);
}
