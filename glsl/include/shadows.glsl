// Soft sun shadows and ambient occlusion. Both take few samples, which differ from frame to frame.
#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL

#include "cascades.glsl"
#include "maths.glsl"
#include "visibility.glsl"

layout(set = 2, binding = 10) uniform usampler2DArray sun_maps;

// Two numbers from 0 to 1 that are well spread over neighbouring pixels and over samples.
vec2 sampling_jitter(ivec2 pixel) {
    vec2 p = vec2(pixel);
    vec2 of_pixel = vec2(52.9829189 * fract(dot(p, vec2(0.06711056, 0.00583715))), dot(p, vec2(0.7548777, 0.5698403)));
    return fract(of_pixel + float(int(frame.sample_index & 255u)) * vec2(0.618034, 0.4142136));
}

vec4 heights_above(MapPoint it, vec2 corner) { return map_heights(sun_maps, it, corner) - plane_heights(it, corner); }

// The share of the sun that is seen. Shadows soften with distance from what casts them (Fernando 2005).
float sun_visibility(vec3 position, vec3 normal, float pixel_size, vec2 jitter) {
    const float SUN_RADIUS = 0.012, MOST_TEXELS = 6.0;
    // The jittered margin blends each cascade into the next.
    Cascade cascade = find_cascade(SUN_MAP, position, MOST_TEXELS + 4.0 + 0.025 * jitter.y / frame.per_map_side, 0);
    // The map and the picture may hold different levels of detail, each off by up to a pixel of its own.
    MapPoint it = map_point(cascade, position + normal * (0.9 * cascade.texel_size + 0.4 * pixel_size), normal);
    if (!it.is_inside) return 1.0;
    it.height += 0.4 * it.texel_size;

    // In a coarse cascade, the penumbra of a building is no wider than the narrowest filter.
    bool is_coarse = it.texel_size > 0.3;
    int taps = is_coarse ? 2 : 4;
    vec2 blockers = vec2(0);
    for (int i = 0; i < 2 && !is_coarse; i++) {
        vec2 offset = disc_point(0, 1, jitter) * MOST_TEXELS * (float(i) - 0.4);
        vec4 above = heights_above(it, floor(it.texel + 0.5 + offset));
        blockers += vec2(dot(max(above, 0.0), vec4(1)), dot(step(0.0, above), vec4(1)));
    }
    float radius = clamp(blockers.x / max(blockers.y, 1.0) * SUN_RADIUS / it.texel_size, 0.8, MOST_TEXELS), lit = 0.0;
    for (int i = 0; i < taps; i++) {
        vec2 tap = it.texel + 0.5 + disc_point(i, taps, jitter) * radius, corner = floor(tap), f = tap - corner;
        vec4 is_lit = step(heights_above(it, corner), vec4(0.15 * radius * it.texel_size));
        lit += dot(is_lit, gather_weights(vec2(1.0 - f.x, f.x), vec2(1.0 - f.y, f.y)));
    }
    return lit / float(taps);
}

// The share of the sky that nearby surfaces leave open (McGuire et al. 2012).
float ambient_visibility(ivec2 pixel, vec3 position, vec3 normal, float pixel_size, vec2 jitter) {
    View view = frame.views[0];
    float pixels = clamp(frame.sky.contact_radius / pixel_size, 3.0, 0.06 * float(view.size.y) + 3.0);
    float radius = pixels * pixel_size, hidden = 0.0;
    int taps = pixels < 8.0 ? 3 : 6;
    for (int i = 0; i < taps; i++) {
        vec2 offset = disc_point(i, taps, jitter);
        ivec2 tap = clamp(pixel + ivec2(roundEven(offset * (length(offset) * pixels + 1.0))), ivec2(0), view.size - 1);
        float depth = load_depth(tap);
        vec3 to_tap = along(ray_through(view, vec2(tap) + 0.5), distance_at(view, max(depth, 1e-9))) - position;
        float reach = length(to_tap) + 1e-3 * pixel_size, elevation = (dot(to_tap, normal) - 0.7 * pixel_size) / reach;
        hidden += depth > 0.0 ? max(elevation - 0.08, 0.0) * clamp(2.0 - reach / radius, 0.0, 1.0) : 0.0;
    }
    return max(1.0 - 1.9 * hidden / float(taps), 0.15);
}

#endif
