// Picks the level of detail and culls, cluster by cluster. A workgroup takes a chunk of one instance.
#version 460
#include "passes/raster/cluster_writer.glsl"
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
    bool is_wanted = suits_target(cluster) && is_right_level(view, instance, cluster);
    return Candidate(is_wanted, box, drawn_kind(instance, cluster), run_of(cluster), run_in(run_of(cluster)).count);
}

Candidate cap_cluster(View view, Instance instance, CapClusterRow cluster) {
    Box box = with_snow(place_box(instance, cluster.center, cluster.half_size));
    bool is_wanted = is_cap_high_enough(view, instance, cluster, box);
    return Candidate(is_wanted, box, CLUSTER_SNOW_CAP, cluster.faces, cap_triangle_count(cluster.faces));
}

void cull_cluster(View view, uint work, Candidate cluster) {
    if (!cluster.is_wanted) return;
    CullResult result = cull(view, cluster.box, unpack_work(work).is_early);
    bool is_drawn_already = this_round.phase == PHASE_LATE && result.is_early;
    if (!result.survives || is_drawn_already) return;
    enqueue_cluster(cluster.kind, work, cluster.entry, cluster.triangle_count);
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
    for (uint i = THREAD_IN_GROUP; i < clusters.count; i += GROUP_SIZE) {
        uint index = clusters.first + i;
        Candidate cluster = is_of_cap ? cap_cluster(view, instance, load_cap_cluster(shape, index))
                                      : mesh_cluster(view, instance, load_cluster(shape, index));
        cull_cluster(view, entry.x, cluster);
    }
}
