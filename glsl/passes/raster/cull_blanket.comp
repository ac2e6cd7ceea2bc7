// Culls the blanket, and queues the sheets and patches that survive. A thread takes a block, for one view.
#version 460
#include "common/queue_writer.glsl"
#include "passes/raster/culling.glsl"
#include "snow/blanket/triangles.glsl"

const uint SHEET_QUEUE = FIRST_CLUSTER_QUEUE + CLUSTER_SHEETS;
const uint PATCH_QUEUE = FIRST_CLUSTER_QUEUE + CLUSTER_PATCHES;

Box box_of_block(View view, BlanketTileRow tile, uint block, BlockSummary summary) {
    const float MAX_BULGE = 0.4;
    float spacing = spacing_of(tile.level);
    // Patches reach a cell past their nodes, and their rims further still.
    float overhang = summary.patches != uvec4(0) ? spacing + MAX_BULGE * summary.max_lift : 0.0;
    float icicles = IS_MELTING && overhang > 0.0 ? MAX_ICICLE_LENGTH * blanket.scale : 0.0;
    float slack = overhang * max(2.0 * summary.max_slope, 1.0) + spacing / 4.0;
    ivec2 first = node_of_block(block, 0).xy;
    ivec2 last = first + ivec2(BLANKET_BLOCK_WIDTH, BLANKET_BLOCK_HEIGHT);
    vec3 low = node_position(view, tile, first, summary.low - slack - icicles);
    vec3 high = node_position(view, tile, last, summary.high + slack);
    return Box((low + high) / 2.0, (high - low) / 2.0 + vec3(overhang, 0, overhang));
}

void enqueue_block(uint work, BlockSummary summary, uint form) {
    ivec4 counts = bitCount(summary.patches);
    uint patch_count = counts.x + counts.y + counts.z + counts.w;
    uint sheet_count = bitCount(summary.sheets);
    uint per_entry = CLUSTER_TRIANGLES >> triangle_count_bits(form);
    enqueue_together(SHEET_QUEUE, sheet_count > 0, uvec2(work, pack_run(PieceRun(SHEET, 0, sheet_count))), 1);
    uint next = reserve_together(PATCH_QUEUE, divide_rounding_up(patch_count, per_entry), 1);
    for (uint first = 0; first < patch_count; first += per_entry) {
        PieceRun run = PieceRun(form, first, min(patch_count - first, per_entry));
        write_entry(PATCH_QUEUE, next++, uvec2(work, pack_run(run)));
    }
    tally(FIRST_CLUSTER_QUEUE, sheet_count * triangle_count_of(SHEET) + patch_count * triangle_count_of(form));
}

uint patch_form(float thickness_in_pixels) {
    const float MIN_COARSE_PIXELS = 5.0;
    const float MIN_FINE_PIXELS = 18.0;
    if (thickness_in_pixels > MIN_FINE_PIXELS) return FINE_PATCH;
    return thickness_in_pixels > MIN_COARSE_PIXELS ? COARSE_PATCH : FAR_PATCH;
}

void main() {
    // A triangle can be steeper than the nodes at its corners say, along x or z.
    const float SLOPE_MARGIN = 1.8;
    uint block = gl_GlobalInvocationID.x;
    uint slot = gl_WorkGroupID.y * BLANKET_TILE_BLOCKS + block;
    BlanketTileRow tile = load_blanket_tile(gl_WorkGroupID.y);
    BlockSummary summary = load_summary(tile.slot, block);
    View view = view_at(gl_WorkGroupID.z);
    bool faces_the_sun = SLOPE_MARGIN * summary.max_slope * length(view.forward.xz) < -view.forward.y;
    if (TARGET == TARGET_SUN_MAP && faces_the_sun) summary.sheets = 0;
    bool is_in_batch = (slot & this_round.batch_count - 1) == this_round.batch;

    bool is_drawn = is_in_batch && (summary.sheets != 0 || summary.patches != uvec4(0));
    uint form = FAR_PATCH;
    if (is_drawn) {
        Box box = box_of_block(view, tile, block, summary);
        is_drawn = shows_snow_body(view, box) && cull(view, box, false).survives;
        form = patch_form(summary.max_lift / min_pixel_size_on(view, box));
    }
    if (!is_drawn) {
        summary.sheets = 0;
        summary.patches = uvec4(0);
    }
    enqueue_block(pack_work(WorkItem(slot, gl_WorkGroupID.z, false)), summary, form);
}
