// Culls the instances of each surviving cell. A small one becomes an impostor. For the others, the
// clusters of the levels that might be drawn are queued in chunks.
#version 460
#include "common/queue_writer.glsl"
#include "passes/raster/cluster_kind.glsl"
#include "passes/raster/culling.glsl"
#include "passes/raster/impostor_entry.glsl"
#include "world/impostor.glsl"

// What is to be drawn of one instance.
struct Verdict {
    WorkItem item;
    uint impostor_threads;
    Run clusters; // that the next pass chooses among
    uint lone_cluster; // or else the triangles of the only one, as a run; or NONE
    uint cap_cluster_count;
    bool counts_as_mesh;
};

const Verdict CULLED = Verdict(WorkItem(0, 0, false), 0, Run(0, 0), NONE, 0, false);

uint impostor_threads(Footprint footprint) {
    const uint PIXELS_PER_THREAD = IS_SOFTWARE ? 32 : 12;
    const uint MAX_THREADS = 256;
    ivec2 size = footprint.is_bounded ? max(footprint.last - footprint.first + 1, 1) : ivec2(1);
    return min(divide_rounding_up(uint(size.x * size.y), PIXELS_PER_THREAD), MAX_THREADS);
}

// The clusters of the levels whose errors suit some part of the instance.
Run possible_clusters(View view, Instance instance, ShapeRow shape, vec3 center) {
    // The next pass rounds in other ways.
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
    return Run(first, end > 0 ? end - first : 0);
}

// If there is only one cluster, the instance's tests were its own, and it can skip the next pass.
void take_lone_cluster(inout Verdict verdict, Instance instance, ShapeRow shape) {
    if (!HAS_MANY_SMALL_MESHES || TARGET == TARGET_BLENDED_LAYERS || verdict.clusters.count != 1) return;
    ClusterRow cluster = load_cluster(shape, verdict.clusters.first);
    if (drawn_kind(instance, cluster) != CLUSTER_SOLID) return;
    verdict.clusters.count = 0;
    bool is_drawn_already = this_round.phase == PHASE_LATE && verdict.item.is_early;
    if (!is_drawn_already) verdict.lone_cluster = run_of(cluster);
}

Verdict cull_instance(WorkItem cell, uint slot) {
    View view = view_at(cell.view);
    Instance instance = load_instance(view, slot);
    if (instance.shape == NO_SHAPE) return CULLED;
    ShapeRow shape = load_shape(instance.shape);
    bool as_impostor = is_impostor(view, instance, shape);
    // An impostor draws its blended parts as a dither of opaque texels.
    if (TARGET == TARGET_BLENDED_LAYERS && (as_impostor || (shape.flags & SHAPE_HAS_BLENDING) == 0)) return CULLED;

    Box bare_box = place_box(instance, shape.center, shape.half_size);
    Box box = with_snow(bare_box);
    CullResult result = cull(view, box, cell.is_early && !as_impostor);
    if (!result.survives) return CULLED;

    Verdict verdict = CULLED;
    verdict.item = WorkItem(slot, cell.view, result.is_early);
    if (as_impostor) {
        verdict.impostor_threads = impostor_threads(result.footprint);
    } else if (TARGET != TARGET_CAP_EXPORT) {
        verdict.clusters = possible_clusters(view, instance, shape, bare_box.center);
        verdict.counts_as_mesh = this_round.phase == PHASE_EARLY || !result.is_early;
        take_lone_cluster(verdict, instance, shape);
    }
    // Snow caps hide nothing, so they too wait for the late phase.
    bool shows_cap = this_round.phase != PHASE_EARLY && shows_snow_body(view, box);
    verdict.cap_cluster_count = shows_cap ? shape.cap_cluster_count : 0;
    return verdict;
}

// Most of a far cell's instances lie between the centres of pixels. A GPU finds that out as it draws them,
// but lavapipe gains by sifting them first.
Verdict sift_far_instance(WorkItem cell, uint slot) {
    View view = view_at(cell.view);
    Instance instance = load_instance(view, slot);
    if (instance.shape == NO_SHAPE) return CULLED;
    ShapeRow shape = load_shape(instance.shape);
    Box box = place_box(instance, shape.center, shape.half_size);
    Footprint footprint = project_box(view.clip_from_relative, box, view.size);
    Verdict verdict = CULLED;
    verdict.item = WorkItem(slot, cell.view, false);
    verdict.impostor_threads = footprint.is_in_view ? impostor_threads(footprint) : 0;
    return verdict;
}

void enqueue_impostor(Verdict verdict) {
    uint threads = verdict.impostor_threads;
    uint first_entry = reserve_together(IMPOSTOR_QUEUE, threads, USUAL_GROUP_SIZE);
    for (uint thread = 0; thread < threads; thread++) {
        uint share = pack_pixel_share(PixelShare(thread, threads));
        write_entry(IMPOSTOR_QUEUE, first_entry + thread, uvec2(pack_work(verdict.item), share));
    }
    tally(IMPOSTOR_QUEUE, uint(threads > 0));
}

uint chunk_count(uint cluster_count) { return divide_rounding_up(cluster_count, CHUNK_CLUSTERS); }

void write_chunks(uint first_entry, WorkItem item, Run clusters, uint flags) {
    for (uint done = 0; done < clusters.count; done += CHUNK_CLUSTERS) {
        uint chunk = word_of(Run(clusters.first + done, min(clusters.count - done, CHUNK_CLUSTERS))) | flags;
        write_entry(CHUNK_QUEUE, first_entry + done / CHUNK_CLUSTERS, uvec2(pack_work(item), chunk));
    }
}

void enqueue_chunks(Verdict verdict) {
    WorkItem item = verdict.item;
    uint of_mesh = chunk_count(verdict.clusters.count);
    uint first_entry = reserve_together(CHUNK_QUEUE, of_mesh + chunk_count(verdict.cap_cluster_count), 1);
    write_chunks(first_entry, item, verdict.clusters, 0);
    item.is_early = false;
    write_chunks(first_entry + of_mesh, item, Run(0, verdict.cap_cluster_count), CHUNK_OF_CAP);
    tally(CHUNK_QUEUE, uint(verdict.counts_as_mesh));
}

void enqueue_lone_cluster(Verdict verdict) {
    const uint QUEUE = FIRST_CLUSTER_QUEUE + CLUSTER_SOLID;
    bool has_one = verdict.lone_cluster != NONE;
    uvec2 entry = uvec2(pack_work(verdict.item), verdict.lone_cluster);
    enqueue_together(QUEUE, has_one, entry, clusters_per_group(CLUSTER_SOLID));
    tally(FIRST_CLUSTER_QUEUE, has_one ? run_in(verdict.lone_cluster).count : 0);
}

void main() {
    const uint QUEUE = TAKES_FAR_CELLS ? FAR_CELL_QUEUE : CELL_QUEUE;
    if (group_index() >= queue_length(QUEUE)) return;
    WorkItem cell = unpack_work(queue_entry(QUEUE, group_index()).x);
    for (uint done = 0; done < CELL_INSTANCES; done += GROUP_SIZE) {
        uint slot = cell.slot * CELL_INSTANCES + done + THREAD_IN_GROUP;
        Verdict verdict = CULLED;
        if ((slot & this_round.batch_count - 1) == this_round.batch) {
            verdict = TAKES_FAR_CELLS ? sift_far_instance(cell, slot) : cull_instance(cell, slot);
        }
        enqueue_impostor(verdict);
        if (!TAKES_FAR_CELLS) enqueue_chunks(verdict);
        if (!TAKES_FAR_CELLS && HAS_MANY_SMALL_MESHES) enqueue_lone_cluster(verdict);
    }
}
