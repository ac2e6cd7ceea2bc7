// Picks the level of detail and culls, cluster by cluster. A workgroup takes a chunk of one instance.
#version 460
#include "common/queue_writer.glsl"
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
    return is_fine_enough(view, instance, cluster.sphere, cluster.error)
        && !is_fine_enough(view, instance, cluster.parent_sphere, cluster.parent_error);
}

bool is_cap_high_enough(View view, Instance instance, ClusterRow cluster, Box box) {
    float height = snow_natural_height(snow.depth, cluster.cap_width * level_scale(instance), 1.0);
    return body_fade(height, min_pixel_size_on(view, box)) > 0.0;
}

void cull_cluster(View view, Instance instance, uint work, uint index) {
    ClusterRow cluster = load_cluster(index);
    if (TARGET == TARGET_BLENDED_LAYERS && cluster.kind != CLUSTER_SEE_THROUGH) return;
    bool is_cap = SNOW_MODEL == SNOW_NATURAL && cluster.kind == CLUSTER_SNOW_CAP;
    Box box = place_box(instance, cluster.center, cluster.half_size);
    if (SNOW_MODEL == SNOW_SLOPE || is_cap) box = with_snow(box);
    bool is_wanted = is_cap ? is_cap_high_enough(view, instance, cluster, box)
                            : is_right_level(view, instance, cluster);
    if (!is_wanted) return;

    CullResult result = cull(view, box, unpack_work(work).is_early);
    bool is_drawn_already = this_round.phase == PHASE_LATE && result.is_early;
    if (!result.survives || is_drawn_already) return;
    enqueue_mixed(FIRST_CLUSTER_QUEUE + cluster.kind, uvec2(work, index), 1);
    tally(FIRST_CLUSTER_QUEUE, cluster.triangle_count);
}

void main() {
    if (group_index() >= queue_length(CHUNK_QUEUE)) return;
    uvec2 entry = queue_entry(CHUNK_QUEUE, group_index());
    WorkItem item = unpack_work(entry.x);
    uint first_cluster = entry.y >> CHUNK_COUNT_BITS;
    uint cluster_count = (entry.y & CHUNK_CLUSTERS - 1) + 1;
    View view = view_at(item.view);
    Instance instance = load_instance(view, item.slot);
    for (uint i = THREAD_IN_GROUP; i < cluster_count; i += GROUP_SIZE) {
        cull_cluster(view, instance, entry.x, first_cluster + i);
    }
}
