// Probes are pixels, one in each square of the picture, from which rays gather light. The pixels between them share
// what those on their own surface have found. That is kept in pairs of images:
//
// - `bounce` has the light from sky and surfaces, over `sky_shape`, and in alpha the number of frames in that mean.
// - `lamps` has the colour of the lamps' light, at a luminance of 1, times the share of it that arrives. It is
//   premultiplied by alpha, which is 0 where no lamp reaches.
#ifndef PROBES_GLSL
#define PROBES_GLSL

#include "common/frame.glsl"

// shared with Rust
layout(set = PASS_SET) uniform ProbeBlock {
    ivec2 size;
    ivec2 pixel_in_square;
    vec3 previous_from_relative; // an offset, to the last frame's relative positions
    int spacing; // in pixels
    float max_frames; // in the mean; 1 without a history
    float max_pixel_size; // in metres. Where pixels are larger, light is estimated without rays
    float max_light; // of one path
    int path_steps; // that one thread may take
    int ray_steps; // likewise, for a single ray
    int max_bounces;
    int filter_radius; // in probes
    float lamp_filter_radius;
    float unsettled_frames; // a mean of no more is blurred twice as far
} probes;
// end of shared

// Each has a position and a packed normal.
layout(set = PASS_SET) uniform utexture2D probe_surfaces;

struct Probe {
    vec3 position;
    vec3 normal; // zero where there is no surface
};

uvec4 pack_probe(Probe probe) {
    return uvec4(floatBitsToUint(probe.position), probe.normal == vec3(0) ? 0 : pack_direction(probe.normal) | 1u);
}

Probe unpack_probe(uvec4 quad) {
    return Probe(uintBitsToFloat(quad.xyz), quad.w == 0 ? vec3(0) : normalize(unpack_direction(quad.w)));
}

Probe load_probe(ivec2 probe) { return unpack_probe(texelFetch(probe_surfaces, probe, 0)); }

bool is_in_grid(ivec2 probe) { return all(lessThan(probe, probes.size)); }

ivec2 clamp_to_grid(ivec2 probe) { return clamp(probe, ivec2(0), probes.size - 1); }

ivec2 pixel_of_probe(ivec2 probe) { return clamp_to_picture(probe * probes.spacing + probes.pixel_in_square); }

// Probes stand at whole numbers.
vec2 place_in_grid(vec2 pixel) { return (pixel - vec2(probes.pixel_in_square)) / float(probes.spacing); }

float pixel_size_of(vec3 position) { return pixel_size_at(frame.camera, dot(position, frame.camera.forward)); }

// From 0 to 1: how surely two probes lie on one smooth surface.
float likeness(Probe a, Probe b, float pixel_size) {
    const float TOLERANCE_PIXELS = 1.5;
    const float TOLERATED_SLOPE = 0.12;
    vec3 between = b.position - a.position;
    float tolerance = TOLERANCE_PIXELS * pixel_size + TOLERATED_SLOPE * length(between);
    float in_plane = saturate(2.0 - 2.0 * abs(dot(between, a.normal)) / tolerance);
    float facing = saturate(dot(a.normal, b.normal) * 3.0 - 2.0);
    return in_plane * facing * facing;
}

// From 0 to 1: how well a probe on another surface can stand in, when there is no better.
float closeness(Probe a, Probe b, float pixel_size) {
    float reach = float(probes.spacing) * pixel_size;
    return b.normal == vec3(0) ? 0.0 : reach / (reach + distance(a.position, b.position));
}

#endif
