// What the dispatches that send a probe's rays share. Each writes an image of its own, so they can overlap.
#ifndef PROBES_TRACING_GLSL
#define PROBES_TRACING_GLSL

#include "passes/probes/probes.glsl"
#include "rays/surface.glsl"

layout(set = PASS_SET) uniform texture2D placed_bounce;
layout(set = PASS_SET) uniform texture2D placed_lamps;
layout(set = PASS_SET, rgba16f) uniform writeonly restrict image2D gathered_light;

// Where a probe's rays start.
vec3 start_of(Probe probe, ivec2 index) {
    vec3 to_eye = -pixel_direction(pixel_of_probe(index));
    return ray_start(probe.position, probe.normal, to_eye, pixel_size_of(probe.position));
}

// How many frames a probe's mean holds, counting this one.
float frames_in_mean(ivec2 index) { return texelFetch(placed_bounce, index, 0).a + 1.0; }

#endif
