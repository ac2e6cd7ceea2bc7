// Culls the instances of each surviving cell. A small one becomes an impostor. For the others, the
// clusters of the levels that might be drawn are queued in chunks.
#version 460
#include "passes/raster/cluster_writer.glsl"
#include "passes/raster/culling.glsl"
#include "passes/raster/impostor_entry.glsl"
#include "world/impostor.glsl"

void enqueue_clusters(WorkItem item, uint first_cluster, uint cluster_count, bool is_of_cap) {
    uint entry = reserve(CHUNK_QUEUE, divide_rounding_up(cluster_count, CHUNK_CLUSTERS), 1);
    for (uint done = 0; done < cluster_count; done += CHUNK_CLUSTERS) {
        uint count = min(cluster_count - done, CHUNK_CLUSTERS);
        uint chunk = word_of(Run(first_cluster + done, count)) | (is_of_cap ? CHUNK_OF_CAP : 0);
        write_entry(CHUNK_QUEUE, entry, uvec2(pack_work(item), chunk));
        entry++;
    }
}

void enqueue_impostor(WorkItem item, Footprint footprint) {
    const uint PIXELS_PER_THREAD = IS_SOFTWARE ? 32 : 12;
    const uint MAX_THREADS = 256;
    ivec2 size = footprint.is_bounded ? max(footprint.last - footprint.first + 1, 1) : ivec2(1);
    uint threads = min(divide_rounding_up(uint(size.x * size.y), PIXELS_PER_THREAD), MAX_THREADS);
    uint first_entry = reserve(IMPOSTOR_QUEUE, threads, GROUP_SIZE);
    for (uint thread = 0; thread < threads; thread++) {
        uint share = pack_pixel_share(PixelShare(thread, threads));
        write_entry(IMPOSTOR_QUEUE, first_entry + thread, uvec2(pack_work(item), share));
    }
    tally(IMPOSTOR_QUEUE, 1);
}

// It is all that there is to draw, so the instance's tests were its own.
void enqueue_lone_cluster(WorkItem item, Instance instance, ClusterRow cluster) {
    bool is_drawn_already = this_round.phase == PHASE_LATE && item.is_early;
    if (is_drawn_already || !suits_target(cluster)) return;
    enqueue_cluster(drawn_kind(instance, cluster), pack_work(item), run_of(cluster), run_in(run_of(cluster)).count);
}

// Queues the levels whose errors suit some part of the instance. The next pass chooses among their clusters.
void enqueue_levels(View view, WorkItem item, Instance instance, ShapeRow shape, vec3 center) {
    // That pass rounds in other ways.
    const float MARGIN = 0.01;
    float scale = max_component(axis_scales(instance));
    float distance_ahead = dot(view.forward, center);
    float radius = shape.lod_radius * scale * (1.0 + MARGIN);
    float min_allowed = view.allowed_error * pixel_scale_at(distance_ahead - radius) * (1.0 - MARGIN);
    float max_allowed = view.allowed_error * pixel_scale_at(distance_ahead + radius) * (1.0 + MARGIN);

    uint first = NONE;
    uint end = 0;
    for (uint i = 0; i < shape.level_count; i++) {
        LevelRow level = load_level(shape, i);
        if (level.min_error * scale <= max_allowed && level.max_parent_error * scale > min_allowed) {
            first = min(first, level.first_cluster);
            end = level.first_cluster + level.cluster_count;
        }
    }
    uint count = end > 0 ? end - first : 0;
    if (HAS_MANY_SMALL_MESHES && count == 1) enqueue_lone_cluster(item, instance, load_cluster(shape, first));
    else enqueue_clusters(item, first, count, false);
}

void cull_instance(WorkItem cell, uint slot) {
    View view = view_at(cell.view);
    Instance instance = load_instance(view, slot);
    if (instance.shape == NO_SHAPE) return;
    ShapeRow shape = load_shape(instance.shape);
    bool as_impostor = is_impostor(view, instance, shape);
    // An impostor draws its blended parts as a dither of opaque texels.
    if (TARGET == TARGET_BLENDED_LAYERS && (as_impostor || (shape.flags & SHAPE_HAS_BLENDING) == 0)) return;

    Box bare_box = place_box(instance, shape.center, shape.half_size);
    Box box = with_snow(bare_box);
    CullResult result = cull(view, box, cell.is_early && !as_impostor);
    if (!result.survives) return;

    WorkItem item = WorkItem(slot, cell.view, result.is_early);
    if (as_impostor) {
        enqueue_impostor(item, result.footprint);
    } else if (TARGET != TARGET_CAP_EXPORT) {
        enqueue_levels(view, item, instance, shape, bare_box.center);
        if (this_round.phase == PHASE_EARLY || !result.is_early) tally(CHUNK_QUEUE, 1);
    }
    // Snow caps hide nothing, so they too wait for the late phase.
    if (this_round.phase != PHASE_EARLY && shows_snow_body(view, box)) {
        enqueue_clusters(WorkItem(slot, cell.view, false), 0, shape.cap_cluster_count, true);
    }
}

// Most of a far cell's instances lie between the centres of pixels. A GPU finds that out as it draws them,
// but lavapipe gains by sifting them first.
void sift_far_instance(WorkItem cell, uint slot) {
    View view = view_at(cell.view);
    Instance instance = load_instance(view, slot);
    if (instance.shape == NO_SHAPE) return;
    ShapeRow shape = load_shape(instance.shape);
    Box box = place_box(instance, shape.center, shape.half_size);
    Footprint footprint = project_box(view.clip_from_relative, box, view.size);
    if (footprint.is_in_view) enqueue_impostor(WorkItem(slot, cell.view, false), footprint);
}

void main() {
    const uint QUEUE = TAKES_FAR_CELLS ? FAR_CELL_QUEUE : CELL_QUEUE;
    if (group_index() >= queue_length(QUEUE)) return;
    WorkItem cell = unpack_work(queue_entry(QUEUE, group_index()).x);
    for (uint i = THREAD_IN_GROUP; i < CELL_INSTANCES; i += GROUP_SIZE) {
        uint slot = cell.slot * CELL_INSTANCES + i;
        if ((slot & this_round.batch_count - 1) != this_round.batch) continue;
        if (TAKES_FAR_CELLS) sift_far_instance(cell, slot);
        else cull_instance(cell, slot);
    }
}
