// Culls cells of 64 neighbouring instances. A thread takes a cell, for each view of the round.
#version 460
#include "queue_worker.glsl"
#include "culling.glsl"
#include "impostor.glsl"

// Instances no larger than this are not worth an occlusion test each.
const float FAR_PIXELS = IS_SOFTWARE ? 2.5 : 5.0;

void main() {
    uint cell = group_index() * LANES + LANE;
    if (cell >= frame.cell_count) return;
    vec4 low = uintBitsToFloat(cell_row(2 * cell)), high = uintBitsToFloat(cell_row(2 * cell + 1));
    if (low.x > high.x) return;
    float largest_instance = low.w; // huge if one has no impostor; high.w counts them

    for (uint views = this_round.views; views != 0; views &= views - 1) {
        uint view_index = uint(findLSB(views));
        View view = view_at(view_index);
        Box box = with_snow(Box(relative_to(view, low.xyz * 0.5 + high.xyz * 0.5), high.xyz * 0.5 - low.xyz * 0.5));
        // Impostors hide little, so they all wait for the late phase and are tested once.
        float spread = least_spread(view, box);
        Verdict verdict = cull(view, box, !suits_impostor(view, largest_instance, spread));
        if (!verdict.survives) continue;

        bool is_far = suits_impostor(view, largest_instance * IMPOSTOR_PIXELS / FAR_PIXELS, spread)
                   && !shows_snow_body(view, box);
        bool is_first_batch = (this_round.batch & 0xFFFFu) == 0;
        if (is_far && is_first_batch && !IS_SOFTWARE) tally(FAR_CELL_QUEUE, uint(high.w));
        uint work = pack_work(cell, view_index, verdict.is_early);
        enqueue_mixed(is_far ? FAR_CELL_QUEUE : CELL_QUEUE, uvec2(work, 0), 1);
    }
}
