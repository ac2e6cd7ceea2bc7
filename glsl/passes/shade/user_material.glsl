// The compute shader around one user's material, compiled at run time. It works through that material's
// queue of pixels.
//
// The material sees snow.glsl and nothing else. It comes last, so its macros cannot reach our code, and
// the two lists from build.rs give all our other names a prefix, so that its own names cannot clash.
#version 460
#include "snow.glsl"

#include "generated/prefix_names.glsl"
#include "common/queues.glsl"
#include "common/workgroup.glsl"
#include "passes/shade/shade_hit.glsl"

void main() {
    uint queue = this_dispatch.user_shader;
    if (thread_index() >= queue_length(queue)) return;
    ivec2 pixel = ivec2(queue_entry(queue, thread_index()));
    shade_hit(pixel, hit_to_shade(pixel, word_to_shade(pixel)));
}
#include "generated/release_names.glsl"

#include "user material"
