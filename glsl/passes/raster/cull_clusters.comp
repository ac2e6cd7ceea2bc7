// Picks the level of detail and culls, cluster by cluster. A workgroup takes a chunk of one instance.
#version 460
#include "common/queue_writer.glsl"
#include "passes/raster/cluster_kind.glsl"
#include "passes/raster/culling.glsl"

// Whether an error within `sphere` stays under a pixel.
// `precise`, since a cluster and its parents must come to the same answer about one sphere.
bool is_fine_enough(View view, Instance instance, vec4 sphere, float error) {
    precise float scale = max_component(axis_scales(instance));
    precise vec3 ahead = view.forward * place_point(instance, sphere.xyz);
    precise float nearest = ahead.x + ahead.y + ahead.z - sphere.w * scale;
    precise float placed_error = error * scale;
    precise float allowed_error = view.allowed_error * pixel_scale_at(nearest);
    return placed_error <= allowed_error;
}

bool is_right_level(View view, Instance instance, ClusterRow cluster) {
    return is_fine_enough(view, instance, cluster.sphere, error_of(cluster))
        && !is_fine_enough(view, instance, cluster.parent_sphere, parent_error_of(cluster));
}

bool is_cap_high_enough(View view, Instance instance, CapClusterRow cluster, Box box) {
    float height = snow_natural_height(snow.depth, cluster.width * level_scale(instance), 1.0);
    return body_fade(height, min_pixel_size_on(view, box)) > 0.0;
}

// A cluster of a mesh or of a cap.
struct Candidate {
    bool is_wanted;
    Box box;
    uint kind;
    uint entry; // for the queue of its kind
    uint triangle_count;
};

Candidate mesh_cluster(View view, Instance instance, ClusterRow cluster) {
    Box box = place_box(instance, cluster.center, cluster.half_size);
    if (SNOW_MODEL == SNOW_SLOPE) box = with_snow(box);
    bool suits_target = TARGET != TARGET_BLENDED_LAYERS || kind_of(cluster) == CLUSTER_SEE_THROUGH;
    bool is_wanted = suits_target && is_right_level(view, instance, cluster);
    return Candidate(is_wanted, box, drawn_kind(instance, cluster), run_of(cluster), run_in(run_of(cluster)).count);
}

Candidate cap_cluster(View view, Instance instance, CapClusterRow cluster) {
    Box box = with_snow(place_box(instance, cluster.center, cluster.half_size));
    bool is_wanted = is_cap_high_enough(view, instance, cluster, box);
    return Candidate(is_wanted, box, CLUSTER_SNOW_CAP, cluster.faces, cap_triangle_count(cluster.faces));
}

bool is_drawn_now(View view, WorkItem item, Candidate cluster) {
    if (!cluster.is_wanted) return false;
    CullResult result = cull(view, cluster.box, item.is_early);
    bool is_drawn_already = this_round.phase == PHASE_LATE && result.is_early;
    return result.survives && !is_drawn_already;
}

void enqueue_if_of_kind(uint kind, uint work, Candidate cluster, bool is_drawn) {
    uvec2 entry = uvec2(work, cluster.entry);
    enqueue_together(FIRST_CLUSTER_QUEUE + kind, is_drawn && cluster.kind == kind, entry, clusters_per_group(kind));
}

void main() {
    if (group_index() >= queue_length(CHUNK_QUEUE)) return;
    uvec2 entry = queue_entry(CHUNK_QUEUE, group_index());
    WorkItem item = unpack_work(entry.x);
    bool is_of_cap = SNOW_MODEL == SNOW_NATURAL && (entry.y & CHUNK_OF_CAP) != 0;
    Run clusters = run_in(entry.y & ~CHUNK_OF_CAP);
    View view = view_at(item.view);
    Instance instance = load_instance(view, item.slot);
    ShapeRow shape = load_shape(instance.shape);
    uint done = 0;
    do {
        // Spare threads look at the last cluster, and queue nothing.
        uint place = done + THREAD_IN_GROUP;
        uint index = clusters.first + min(place, clusters.count - 1);
        Candidate cluster = is_of_cap ? cap_cluster(view, instance, load_cap_cluster(shape, index))
                                      : mesh_cluster(view, instance, load_cluster(shape, index));
        bool is_drawn = place < clusters.count && is_drawn_now(view, item, cluster);
        enqueue_if_of_kind(is_of_cap ? CLUSTER_SNOW_CAP : CLUSTER_SOLID, entry.x, cluster, is_drawn);
        if (HAS_SEE_THROUGH || DRAWS_INTO_ATTACHMENTS) {
            enqueue_if_of_kind(CLUSTER_SEE_THROUGH, entry.x, cluster, is_drawn);
        }
        tally(FIRST_CLUSTER_QUEUE, is_drawn ? cluster.triangle_count : 0);
        done += GROUP_SIZE;
    } while (done < clusters.count);
}
