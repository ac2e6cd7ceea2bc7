// Culls cells of neighbouring instances. A thread takes a cell, for one view.
#version 460
#include "common/queue_writer.glsl"
#include "passes/raster/culling.glsl"
#include "world/impostor.glsl"

// Instances no larger than this are not worth an occlusion test each.
const float FAR_PIXELS = IS_SOFTWARE ? 2.5 : 5.0;

struct CellVerdict {
    bool survives;
    bool is_early;
    bool is_far;
};

const CellVerdict CULLED = CellVerdict(false, false, false);

CellVerdict cull_cell(CellRow cell, View view) {
    bool is_empty = cell.low.x > cell.high.x;
    if (is_empty) return CULLED;
    vec3 center = relative_to(view, cell.low * 0.5 + cell.high * 0.5);
    Box box = with_snow(Box(center, cell.high * 0.5 - cell.low * 0.5));
    float pixel_scale = min_pixel_scale(view, box);
    bool is_all_impostors = suits_impostor(view, cell.max_instance_size, pixel_scale);
    if (TARGET == TARGET_BLENDED_LAYERS && is_all_impostors) return CULLED;

    // Impostors hide little, so they all wait for the late phase and are tested once.
    CullResult result = cull(view, box, !is_all_impostors);
    if (!result.survives) return CULLED;

    bool is_tiny = suits_impostor(view, cell.max_instance_size, pixel_scale * FAR_PIXELS / MAX_IMPOSTOR_PIXELS);
    return CellVerdict(true, result.is_early, is_tiny && !shows_snow_body(view, box));
}

void main() {
    if (group_index() * GROUP_SIZE >= this_round.cell_count) return;
    uint index = thread_index();
    CellRow cell = load_cell(min(index, this_round.cell_count - 1));
    uint view = gl_WorkGroupID.z;
    CellVerdict verdict = index < this_round.cell_count ? cull_cell(cell, view_at(view)) : CULLED;
    uvec2 entry = uvec2(pack_work(WorkItem(index, view, verdict.is_early)), 0);
    enqueue_together(CELL_QUEUE, verdict.survives && !verdict.is_far, entry, 1);
    enqueue_together(FAR_CELL_QUEUE, verdict.is_far, entry, 1);
    // lavapipe counts a far cell's instances as it sifts them.
    if (this_round.batch == 0 && !IS_SOFTWARE) tally(FAR_CELL_QUEUE, verdict.is_far ? cell.instance_count : 0);
}
