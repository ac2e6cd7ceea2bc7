// Writes a solid triangle's word into a real attachment. Nothing here changes or needs the depth test, so the
// hardware does that first, and skips hidden fragments.
#version 460
#define QUEUE_ACCESS readonly
#include "passes/raster/primitive.glsl"

layout(early_fragment_tests) in;
layout(location = 0) flat in uvec2 work_and_triangle;
layout(location = 1) flat in vec3 decal_normal;
layout(location = 2) flat in uint decal_layer;
layout(location = 0) out Word word;

void main() {
    Word id = primitive_id(unpack_work(work_and_triangle.x).slot, work_and_triangle.y);
    word = pack_fragment(gl_FragCoord.z, id, LAYER_OF_KIND);
}
