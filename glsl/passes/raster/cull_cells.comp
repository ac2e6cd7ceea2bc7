// Culls cells of neighbouring instances. A thread takes a cell, for each view of the round.
#version 460
#include "common/queue_writer.glsl"
#include "passes/raster/culling.glsl"
#include "world/impostor.glsl"

// Instances no larger than this are not worth an occlusion test each.
const float FAR_PIXELS = IS_SOFTWARE ? 2.5 : 5.0;

void cull_cell(uint index, CellRow cell, uint view_index) {
    View view = view_at(view_index);
    vec3 center = relative_to(view, cell.low * 0.5 + cell.high * 0.5);
    Box box = with_snow(Box(center, cell.high * 0.5 - cell.low * 0.5));
    float pixel_scale = min_pixel_scale(view, box);
    bool is_all_impostors = suits_impostor(view, cell.max_instance_size, pixel_scale);
    if (TARGET == TARGET_BLENDED_LAYERS && is_all_impostors) return;

    // Impostors hide little, so they all wait for the late phase and are tested once.
    CullResult result = cull(view, box, !is_all_impostors);
    if (!result.survives) return;

    float size_as_if_near = cell.max_instance_size * MAX_IMPOSTOR_PIXELS / FAR_PIXELS;
    bool is_far = suits_impostor(view, size_as_if_near, pixel_scale) && !shows_snow_body(view, box);
    // lavapipe counts a far cell's instances as it sifts them.
    if (is_far && this_round.batch == 0 && !IS_SOFTWARE) tally(FAR_CELL_QUEUE, cell.instance_count);
    uint work = pack_work(WorkItem(index, view_index, result.is_early));
    enqueue_mixed(is_far ? FAR_CELL_QUEUE : CELL_QUEUE, uvec2(work, 0), 1);
}

void main() {
    uint index = thread_index();
    if (index >= this_round.cell_count) return;
    CellRow cell = load_cell(index);
    bool is_empty = cell.low.x > cell.high.x;
    if (is_empty) return;
    for (uint view = 0; view < this_round.view_count; view++) cull_cell(index, cell, view);
}
