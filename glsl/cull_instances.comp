// Culls the instances of each surviving cell. A small one becomes an impostor. For the others, the
// clusters of the levels that might be drawn are queued in chunks.
// STEP 1 takes the far cells, whose instances are known to be impostors of a few pixels.
#version 460
#include "queue_worker.glsl"
#include "culling.glsl"
#include "impostor.glsl"

const uint CHUNK_CLUSTERS = 64;

void enqueue_clusters(uint work, uint first, uint count) {
    uint chunks = (count + CHUNK_CLUSTERS - 1) / CHUNK_CLUSTERS, entry = reserve(CHUNK_QUEUE, chunks, 1);
    for (uint done = 0; done < count; done += CHUNK_CLUSTERS) {
        put(CHUNK_QUEUE, entry++, uvec2(work, (first + done) << 6 | min(count - done, CHUNK_CLUSTERS) - 1));
    }
}

// Each entry is for one thread, and says which of how many it is.
void enqueue_impostor(uint work, Footprint footprint) {
    ivec2 box = max(footprint.last - footprint.first + 1, 1);
    uint threads = min(uint(box.x * box.y - 1) / IMPOSTOR_THREAD_PIXELS + 1, 256);
    uint first = reserve(IMPOSTOR_QUEUE, threads, LANES);
    for (uint i = 0; i < threads; i++) put(IMPOSTOR_QUEUE, first + i, uvec2(work, threads << 16 | i));
    tally(IMPOSTOR_QUEUE, 1);
}

// The first cluster and the count of the levels whose errors suit some part of the instance.
uvec2 candidate_clusters(View view, Instance instance, Shape shape, Box box, uint level_count) {
    float scale = largest_of(axis_scales(instance));
    float ahead = dot(view.forward, box.center), radius = shape.lod_radius * scale * 1.01;
    float least_pixel = view.allowed_error * spread_at(ahead - radius) * 0.99;
    float most_pixel = view.allowed_error * spread_at(ahead + radius) * 1.01;
    uint first = NOTHING, end = 0;
    for (uint i = 0; i < level_count; i++) {
        uvec4 level = level_row(shape.first_level + i);
        vec2 errors = uintBitsToFloat(level.zw) * scale;
        if (errors.x <= most_pixel && errors.y > least_pixel) first = min(first, level.x), end = level.x + level.y;
    }
    return uvec2(first, end > 0 ? end - first : 0);
}

void cull_instance(uint cell_work, uint slot) {
    View view = view_at(view_of(cell_work));
    Instance instance = load_instance(view, slot);
    if (instance.shape == NOTHING) return;
    Shape shape = load_shape(instance.shape);
    Box bare = place_box(instance, shape.box), box = with_snow(bare);
    bool as_impostor = is_impostor(view, instance, shape);
    Verdict verdict = cull(view, box, was_early(cell_work) && !as_impostor);
    if (!verdict.survives) return;

    uint work = pack_work(slot, view_of(cell_work), verdict.is_early);
    if (as_impostor) {
        enqueue_impostor(work, verdict.footprint);
    } else {
        uvec2 clusters = candidate_clusters(view, instance, shape, bare, shape.level_count);
        enqueue_clusters(work, clusters.x, clusters.y);
        if (this_round.phase == PHASE_EARLY || !verdict.is_early) tally(CHUNK_QUEUE, 1);
    }
    // Snow caps hide nothing, so they too wait for the late phase.
    if (this_round.phase != PHASE_EARLY && shows_snow_body(view, box)) {
        enqueue_clusters(pack_work(slot, view_of(cell_work), false), shape.first_cap_cluster, shape.cap_cluster_count);
    }
}

// Most lie between the centres of pixels. A GPU finds that out as it draws them; lavapipe gains by sifting.
void cull_far_instance(uint cell_work, uint slot) {
    View view = view_at(view_of(cell_work));
    Instance instance = load_instance(view, slot);
    if (instance.shape == NOTHING) return;
    Box box = place_box(instance, load_shape(instance.shape).box);
    Footprint footprint = project_box(view.clip_from_relative, box, view.size);
    if (footprint.is_in_view) enqueue_impostor(pack_work(slot, view_of(cell_work), false), footprint);
}

void main() {
    if (group_index() >= queue_length(CELL_QUEUE + STEP)) return;
    uint work = queue_entry(CELL_QUEUE + STEP, group_index()).x;
    uint batch = this_round.batch & 0xFFFFu, batch_count = this_round.batch >> 16;
    for (uint i = LANE; i < CELL_INSTANCES; i += LANES) {
        uint slot = slot_of(work) * CELL_INSTANCES + i;
        if ((slot & batch_count - 1) != batch) continue;
        if (STEP == 0) cull_instance(work, slot);
        else cull_far_instance(work, slot);
    }
}
