// Blurs the probes' light along rows or columns, but never from one surface to another. The weights do not depend on
// the light, so the mean of a still's samples is as smooth as the blur of their mean.
#version 460
#include "common/workgroup.glsl"
#include "passes/probes/probes.glsl"

layout(constant_id = FIRST_PASS_CONSTANT) const bool ALONG_COLUMNS = false;

layout(set = PASS_SET) uniform texture2D noisy_bounce;
layout(set = PASS_SET) uniform texture2D noisy_lamps;
layout(set = PASS_SET, rgba16f) uniform writeonly restrict image2D smooth_bounce;
layout(set = PASS_SET, rgba16f) uniform writeonly restrict image2D smooth_lamps;

float bell(float offset, float radius) {
    float share = offset / (radius + 1.0);
    float parabola = max(1.0 - share * share, 0.0);
    return parabola * parabola;
}

void main() {
    ivec2 index = thread_pixel();
    if (!is_in_grid(index)) return;
    Probe probe = load_probe(index);
    float pixel_size = pixel_size_of(probe.position);
    vec4 bounce = texelFetch(noisy_bounce, index, 0);
    vec4 lamps = HAS_LAMP_SHADOWS ? texelFetch(noisy_lamps, index, 0) : vec4(0);
    float frames = bounce.a;
    int stride = frames > probes.unsettled_frames ? 1 : 2;
    vec2 totals = vec2(frames);
    bounce *= frames;
    lamps *= frames;

    int radius = probe.normal != vec3(0) ? probes.filter_radius : 0;
    for (int i = 0; i < 2 * radius; i++) {
        int offset = i - radius + int(i >= radius);
        ivec2 tap = index + (ALONG_COLUMNS ? ivec2(0, offset) : ivec2(offset, 0)) * stride;
        if (tap != clamp_to_grid(tap)) continue;
        vec4 tap_bounce = texelFetch(noisy_bounce, tap, 0);
        vec2 weights = vec2(bell(float(offset), float(radius)), bell(float(offset), probes.lamp_filter_radius));
        weights *= likeness(probe, load_probe(tap), pixel_size) * tap_bounce.a;
        bounce += tap_bounce * weights.x;
        if (HAS_LAMP_SHADOWS) lamps += texelFetch(noisy_lamps, tap, 0) * weights.y;
        totals += weights;
    }
    // A probe that knew nothing now has what its neighbours know.
    frames = max(frames, min(totals.x, 1.0));
    totals = max(totals, 1e-9);
    imageStore(smooth_bounce, index, vec4(bounce.rgb / totals.x, frames));
    if (HAS_LAMP_SHADOWS) imageStore(smooth_lamps, index, lamps / totals.y);
}
