// The hardware rasteriser: one indirect draw, with an instance for each cluster in the queue.
#version 460
#define QUEUE_ACCESS readonly
#include "queues.glsl"
#include "edges.glsl"

layout(location = 0) flat out uvec2 work_and_triangle;
layout(location = 1) flat out vec4 decal; // normal and layer

void main() {
    work_and_triangle = uvec2(0);
    decal = vec4(0);
    gl_Position = vec4(0, 0, -1, 1); // clipped
    if (gl_InstanceIndex >= queue_length(CLUSTER_QUEUE + KIND)) return;
    uvec2 entry = queue_entry(CLUSTER_QUEUE + KIND, gl_InstanceIndex);
    Cluster cluster = load_cluster(entry.y);
    if (gl_VertexIndex >= 3 * cluster.triangle_count) return;

    View view = view_at(view_of(entry.x));
    Instance instance = load_instance(view, slot_of(entry.x));
    uint number = cluster.first_triangle + gl_VertexIndex / 3, corner = gl_VertexIndex % 3;
    Triangle triangle = fetch_triangle(instance, load_shape(instance.shape), number, KIND == KIND_SNOW_CAP);
    if (triangle.is_skipped) return;
    // The pipeline culls clockwise triangles, so those that must be drawn are turned over.
    bool is_turned = triangle.is_two_sided ? winding_in_space(view, triangle.corners) > 0 : triangle.is_mirrored;
    if (is_turned) corner = 2 - corner;

    vec3 position = corner == 0 ? triangle.corners[0] : corner == 1 ? triangle.corners[1] : triangle.corners[2];
    vec4 clip = clip_position(view, position);
    vec2 per_side = TARGET == TARGET_CAMERA ? 1.0 / vec2(view.size) : vec2(frame.per_map_side);
    gl_Position = vec4(clip.xy * 2.0 * per_side - clip.w, clip.zw);
    work_and_triangle = uvec2(entry.x, number);
    decal = vec4(triangle.decal_normal, triangle.decal_layer);
}
