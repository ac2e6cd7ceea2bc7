// Picks the level of detail and culls, cluster by cluster. A workgroup takes a chunk of one instance.
#version 460
#include "queue_worker.glsl"
#include "culling.glsl"
#include "snow_cap.glsl"

// `precise`, since a cluster and its parents must come to the same answer about one sphere.
bool is_fine_enough(View view, Instance instance, vec4 sphere, float error) {
    precise float scale = largest_of(axis_scales(instance));
    precise vec3 ahead = view.forward * place_point(instance, sphere.xyz);
    precise float nearest = ahead.x + ahead.y + ahead.z - sphere.w * scale;
    precise float size = error * scale, allowed = view.allowed_error * spread_at(nearest);
    return size <= allowed;
}

void cull_cluster(View view, Instance instance, uint work, uint index) {
    Cluster cluster = load_cluster(index);
    Box box = place_box(instance, cluster.box);
    if (SNOW_MODEL == SNOW_SLOPE || cluster.kind == KIND_SNOW_CAP) box = with_snow(box);
    if (SNOW_MODEL == SNOW_NATURAL && cluster.kind == KIND_SNOW_CAP) {
        float height = snow_natural_height(settled_depth(), cluster.width * patch_scale(instance), 1.0);
        if (body_fade(height, view.pixel_size * least_spread(view, box)) <= 0.0) return;
    } else if (!is_fine_enough(view, instance, cluster.sphere, cluster.error)
               || is_fine_enough(view, instance, cluster.parent_sphere, cluster.parent_error)) {
        return;
    }
    Verdict verdict = cull(view, box, was_early(work));
    if (!verdict.survives || (this_round.phase == PHASE_LATE && verdict.is_early)) return;
    enqueue_mixed(CLUSTER_QUEUE + cluster.kind, uvec2(work, index), 1);
    tally(CLUSTER_QUEUE, cluster.triangle_count);
}

void main() {
    if (group_index() >= queue_length(CHUNK_QUEUE)) return;
    uvec2 chunk = queue_entry(CHUNK_QUEUE, group_index());
    View view = view_at(view_of(chunk.x));
    Instance instance = load_instance(view, slot_of(chunk.x));
    for (uint i = LANE; i <= (chunk.y & 63u); i += LANES) cull_cluster(view, instance, chunk.x, (chunk.y >> 6) + i);
}
