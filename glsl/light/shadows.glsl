// Soft sun shadows: they blur with the distance from what casts them (percentage-closer soft shadows,
// Fernando 2005). A pixel takes few taps, which differ from frame to frame.
#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL

#include "passes/depth_maps/pages.glsl"

layout(set = PASS_SET) uniform usampler2DArray sun_maps;

// In texels.
const float MIN_PENUMBRA = 0.8;
const float MAX_PENUMBRA = 6.0;
// A point counts as this much nearer to the sun, so that a surface does not shade itself.
const float DEPTH_BIAS = 0.4;

// Of the four texels around `corner`, over the point's own plane.
vec4 blocker_heights(MapPoint point, vec2 corner) {
    return map_heights(sun_maps, point, corner) - plane_heights(point, corner);
}

// The radius of the penumbra in texels, from the mean height of what stands over the point.
float penumbra_radius(MapPoint point, vec2 jitter) {
    const float SUN_ANGULAR_RADIUS = 0.012;
    float height_sum = 0.0;
    float blocker_count = 0.0;
    for (int i = 0; i < 2; i++) {
        vec2 offset = disc_point(0, 1, jitter) * MAX_PENUMBRA * (float(i) - 0.4);
        vec4 heights = blocker_heights(point, floor(point.texel + 0.5 + offset));
        height_sum += dot(max(heights, 0.0), vec4(1));
        blocker_count += dot(step(0.0, heights), vec4(1));
    }
    float mean_height = height_sum / max(blocker_count, 1.0);
    return clamp(mean_height * SUN_ANGULAR_RADIUS / point.texel_size, MIN_PENUMBRA, MAX_PENUMBRA);
}

float percentage_closer_filter(MapPoint point, float radius, int taps, vec2 jitter) {
    // A surface curves away from its plane, the more the further out.
    const float TOLERANCE_PER_RADIUS = 0.15;
    float tolerance = TOLERANCE_PER_RADIUS * radius * point.texel_size;
    float lit = 0.0;
    for (int i = 0; i < taps; i++) {
        vec2 tap = point.texel + 0.5 + disc_point(i, taps, jitter) * radius;
        vec2 corner = floor(tap);
        vec4 is_lit = step(blocker_heights(point, corner), vec4(tolerance));
        lit += dot(is_lit, bilinear_weights(tap - corner));
    }
    return lit / float(taps);
}

// How many texels from its edge a cascade gives way. A `jitter` from 0 to 1 blends it into the next.
float sun_cascade_margin(float jitter) {
    const float FILTER_TEXELS = MAX_PENUMBRA + 4.0;
    // Of a layer's side.
    const float BLEND_SHARE = 0.025;
    return FILTER_TEXELS + BLEND_SHARE * jitter / depth_maps.per_side;
}

// The share of the sun that is seen. It is looked up so many texels toward the eye, but no more than halfway.
float sun_visibility(vec3 position, float texels_nearer, vec3 normal, float pixel_size, vec2 jitter) {
    // In metres. An orthographic camera also sees what lies in its own plane.
    const float MIN_SIGHT = 1e-9;
    Cascade cascade = find_cascade(SUN_MAP, position, sun_cascade_margin(jitter.y));

    // The map and the picture may hold different levels of detail, each off by up to a pixel of its own.
    const float BIAS_TEXELS = 0.9;
    const float BIAS_PIXELS = 0.4;
    float normal_bias = BIAS_TEXELS * cascade.texel_size + BIAS_PIXELS * pixel_size;
    vec3 sight = HAS_ORTHOGRAPHIC_CAMERA ? frame.camera.forward * dot(position, frame.camera.forward) : position;
    position -= sight * min(texels_nearer * cascade.texel_size / max(length(sight), MIN_SIGHT), 0.5);
    MapPoint point = map_point(cascade, position + normal * normal_bias, normal);
    if (!point.is_inside) return 1.0;
    point.height += DEPTH_BIAS * point.texel_size;

    // With texels coarser than this, the penumbra of a building is no wider than the narrowest filter.
    const float COARSE_TEXEL_SIZE = 0.3;
    bool is_coarse = IS_DISTANT || pixel_size >= DISTANT_PIXEL_SIZE || point.texel_size > COARSE_TEXEL_SIZE;
    float radius = is_coarse ? MIN_PENUMBRA : penumbra_radius(point, jitter);
    return percentage_closer_filter(point, radius, is_coarse ? 2 : 4, jitter);
}

// A quick answer for a point that no pixel need show. False if the map has none, or if it calls the point lit
// from texels larger than `max_texel_size`.
bool look_up_sun(vec3 position, vec3 normal, float max_texel_size, out float sunlit) {
    Cascade cascade = find_cascade(SUN_MAP, position, MAX_PENUMBRA);
    MapPoint point = map_point(cascade, position + normal * cascade.texel_size, normal);
    point.height += DEPTH_BIAS * point.texel_size;
    point.is_inside = point.is_inside && is_drawn_at(point);
    sunlit = point.is_inside ? percentage_closer_filter(point, 0.0, 1, vec2(0)) : 1.0;
    return sunlit == 0.0 || (point.is_inside && point.texel_size <= max_texel_size);
}

#endif
