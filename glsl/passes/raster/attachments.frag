// Writes a solid triangle's word into a real attachment. Nothing here changes or needs the depth test, so the
// hardware does that first, and skips hidden fragments.
#version 460
#define QUEUE_ACCESS readonly
#include "passes/raster/primitive.glsl"
#include "passes/raster/hardware_inputs.glsl"

layout(early_fragment_tests) in;
layout(location = 0) out Word word;

void main() {
    WorkItem item = unpack_work(work_and_triangle.x);
    Word id = primitive_id(item.slot, work_and_triangle.y);
    word = pack_fragment(fragment_depth(view_at(item.view)), id, LAYER_OF_KIND);
}
