// Culls the blanket, and queues the sheets and patches that survive. A thread takes a block, for one view.
#version 460
#include "common/queue_writer.glsl"
#include "passes/raster/culling.glsl"
#include "snow/blanket/triangles.glsl"

layout(set = PASS_SET) uniform usampler2DArray block_summaries;

const uint QUEUE = FIRST_CLUSTER_QUEUE + CLUSTER_BLANKET;

Box box_of_block(View view, BlanketTileRow tile, uint block, BlockSummary summary) {
    const float MAX_BULGE = 0.4;
    float spacing = spacing_of(tile.level);
    // Patches reach a cell past their nodes, and their rims further still.
    float overhang = summary.patches != uvec4(0) ? spacing + MAX_BULGE * summary.max_lift : 0.0;
    float icicles = IS_MELTING && overhang > 0.0 ? MAX_ICICLE_LENGTH * blanket.scale : 0.0;
    float slack = overhang * max(summary.max_slope, 1.0) + spacing / 4.0;
    ivec2 first = node_of_block(block, 0).xy;
    vec3 low = node_position(view, tile, first, summary.low - slack - icicles);
    vec3 high = node_position(view, tile, first + ivec2(BLANKET_BLOCK_WIDTH, BLANKET_BLOCK_HEIGHT), summary.high + slack);
    return Box((low + high) / 2.0, (high - low) / 2.0 + vec3(overhang, 0, overhang));
}

// Takes the lowest bit out of `patches`, and returns its index.
uint take_patch(inout uvec4 patches) {
    uint direction = patches.x != 0 ? 0 : patches.y != 0 ? 1 : patches.z != 0 ? 2 : 3;
    uvec4 word = patches * uvec4(equal(uvec4(direction), uvec4(0, 1, 2, 3)));
    patches ^= word & -word;
    return direction * BLOCK_NODES + findLSB(word.x | word.y | word.z | word.w);
}

void enqueue_block(uint work, bool has_sheets, uvec4 patches, bool is_fine) {
    ivec4 counts = bitCount(patches);
    uint patch_count = counts.x + counts.y + counts.z + counts.w;
    uint per_entry = CLUSTER_TRIANGLES / patch_triangle_count(is_fine);
    uint next = reserve(QUEUE, uint(has_sheets) + divide_rounding_up(patch_count, per_entry), 1);
    if (has_sheets) write_entry(QUEUE, next++, uvec2(work, 0));
    for (uint done = 0; done < patch_count; done += per_entry) {
        uint count = min(patch_count - done, per_entry);
        uint entry = count << ENTRY_COUNT_SHIFT | (is_fine ? ENTRY_IS_FINE : 0);
        for (uint i = 0; i < count; i++) entry |= take_patch(patches) << (i * PATCH_INDEX_BITS);
        write_entry(QUEUE, next++, uvec2(work, entry));
    }
    tally(FIRST_CLUSTER_QUEUE, uint(has_sheets) * SHEET_TRIANGLES + patch_count * patch_triangle_count(is_fine));
}

void main() {
    // A rim gets more bands from this many pixels of thickness.
    const float FINE_RIM_PIXELS = 14.0;
    // A triangle can be steeper than the nodes at its corners say.
    const float SLOPE_MARGIN = 1.5;
    uint slot = gl_WorkGroupID.y * BLANKET_TILE_BLOCKS + gl_GlobalInvocationID.x;
    uint block = gl_GlobalInvocationID.x;
    BlanketTileRow tile = load_blanket_tile(gl_WorkGroupID.y);
    BlockSummary summary = load_summary(block_summaries, tile.slot, block);
    View view = view_at(gl_WorkGroupID.z);
    if (TARGET == TARGET_SUN_MAP) {
        bool may_face_away = SLOPE_MARGIN * summary.max_slope * length(view.forward.xz) > -view.forward.y;
        summary.has_sheets = summary.has_sheets && may_face_away;
    }
    bool is_in_batch = (slot & this_round.batch_count - 1) == this_round.batch;
    if (!is_in_batch || (!summary.has_sheets && summary.patches == uvec4(0))) return;

    Box box = box_of_block(view, tile, block, summary);
    float pixel_size = pixel_size_around(camera_relative(view, box.center));
    if (body_fade(snow.depth, 0.9 * pixel_size) == 0.0 || !cull(view, box, false).survives) return;
    uint work = pack_work(WorkItem(slot, gl_WorkGroupID.z, false));
    enqueue_block(work, summary.has_sheets, summary.patches, summary.max_lift > FINE_RIM_PIXELS * pixel_size);
}
