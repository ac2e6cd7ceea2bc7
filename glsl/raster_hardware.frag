// Writes the hardware rasteriser's fragments exactly as the compute rasteriser writes its own.
#version 460
#define QUEUE_ACCESS readonly
#include "queues.glsl"
#include "fragment.glsl"

layout(location = 0) flat in uvec2 work_and_triangle;
layout(location = 1) flat in vec4 decal; // normal and layer

void main() {
    uint slot = slot_of(work_and_triangle.x), number = work_and_triangle.y;
    View view = view_at(view_of(work_and_triangle.x));
    Triangle triangle;
    if (KIND == KIND_SEE_THROUGH) {
        Instance instance = load_instance(view, slot);
        triangle = fetch_triangle(instance, load_shape(instance.shape), number, false);
    }
    triangle.decal_normal = decal.xyz;
    triangle.decal_layer = uint(decal.w);
    write_fragment(view, triangle, pack_id(slot, number), ivec2(gl_FragCoord.xy), gl_FragCoord.z);
}
