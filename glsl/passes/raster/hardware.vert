// The hardware rasteriser: one indirect draw, with an instance for each cluster in the queue.
#version 460
#define QUEUE_ACCESS readonly
#include "passes/raster/edges.glsl"

layout(location = 0) flat out uvec2 work_and_triangle;
layout(location = 1) flat out vec4 plane;
layout(location = 2) flat out uint decal_layer;

void main() {
    const uint QUEUE = FIRST_CLUSTER_QUEUE + CLUSTER_KIND;
    const vec4 CLIPPED_AWAY = vec4(0, 0, -1, 1);
    work_and_triangle = uvec2(0);
    plane = vec4(UP, 0);
    decal_layer = 0;
    gl_Position = CLIPPED_AWAY;
    if (gl_InstanceIndex >= queue_length(QUEUE)) return;
    uvec2 entry = queue_entry(QUEUE, gl_InstanceIndex);
    if (gl_VertexIndex >= 3 * cluster_triangle_count(entry.y)) return;

    WorkItem item = unpack_work(entry.x);
    View view = view_at(item.view);
    Owner owner = load_owner(view, item.slot);
    uint number = cluster_triangle_number(owner, entry.y, gl_VertexIndex / 3);
    Primitive primitive = fetch_primitive(view, owner, number);
    if (primitive.is_skipped) return;

    // The pipeline culls clockwise triangles, so those that must be drawn are turned over.
    mat3 corners = primitive.corners;
    bool is_turned = primitive.is_two_sided ? winding_in_space(view, corners) > 0 : primitive.is_mirrored;
    uint corner = is_turned ? 2 - gl_VertexIndex % 3 : gl_VertexIndex % 3;
    vec4 clip = clip_position(view, corner == 0 ? corners[0] : corner == 1 ? corners[1] : corners[2]);
    gl_Position = vec4(clip.xy * 2.0 * (1.0 / this_round.viewport) - clip.w, clip.zw);
    work_and_triangle = uvec2(entry.x, number);
    plane = plane_of(primitive);
    decal_layer = primitive.decal_layer;
}
