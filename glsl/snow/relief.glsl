// The fine relief of natural snow: swells, ripples and grain.
#ifndef RELIEF_GLSL
#define RELIEF_GLSL

#include "snow/weather.glsl"

// The slope of one octave, `size` metres across. It fades before it could flicker.
vec2 relief_slope(vec2 plan, mat2 basis, float size, float pixel_size) {
    float strength = min(1.5 - 3.0 * pixel_size / size, 1.0);
    return strength > 0.0 ? value_noise(basis * plan / size).yz * basis * strength : vec2(0);
}

vec3 relief_normal(vec3 world, vec3 normal, float pixel_size) {
    vec2 plan = world.xz + world.y * PATTERN_SHEAR;
    vec2 dunes = 0.08 * relief_slope(plan, mat2(0.5, -0.7, 0.8, 0.6), 13.0, pixel_size);
    vec2 swells = 0.2 * relief_slope(plan, mat2(0.8, 0.4, -0.6, 0.55), 1.7, pixel_size);
    vec2 ripples = 0.16 * relief_slope(plan, mat2(0.95, 0.2, -0.3, 0.6), 0.33, pixel_size);
    vec2 grain = 0.14 * relief_slope(plan, mat2(0.6, -0.8, 0.8, 0.6), 0.045, pixel_size);
    vec2 slope = dunes + swells + ripples + grain;
    // The pattern lies level, so it would run down a rim in streaks.
    float strength = clamp(normal.y * 2.0 - 0.4, 0.25, 1.0);
    return normalize(normal - vec3(slope.x, 0, slope.y) * strength);
}

#endif
