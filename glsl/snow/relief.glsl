// The fine relief of natural snow: swells, wind ripples and grain.
#ifndef RELIEF_GLSL
#define RELIEF_GLSL

#include "snow/grain.glsl"

// From 1 down to 0 as a feature `size` metres across gets small enough to flicker.
float resolved(float size, float pixel_size) {
    if (IS_DISTANT && size <= 2.0 * DISTANT_PIXEL_SIZE) return 0.0;
    return saturate(1.5 - 3.0 * pixel_size / size);
}

// The slope of one octave.
vec2 relief_slope(vec2 plan, mat2 basis, float size, float pixel_size) {
    float strength = resolved(size, pixel_size);
    return strength > 0.0 ? value_noise(basis * plan / size).yz * basis * strength : vec2(0);
}

// Ripples lie across the wind, in fields. They rise gently, and drop steeply in their lee.
vec2 ripple_slope(vec2 plan, float pixel_size) {
    const float WAVELENGTH = 0.21;
    const vec2 BREEZE = vec2(0.83, 0.56);
    const float CALM_SLOPE = 0.05;
    const float WINDY_SLOPE = 0.16;
    float strength = resolved(WAVELENGTH / 2.0, pixel_size);
    if (strength == 0.0) return vec2(0);
    vec2 upwind = IS_WINDY ? normalize(snow.direction.xz) : BREEZE;
    vec2 in_wind = vec2(dot(plan, upwind), dot(plan, perpendicular(upwind)));
    vec3 bend = value_noise(in_wind * vec2(1.9, 2.3));
    float field = smoothstep(0.3, 0.75, value_noise(in_wind * vec2(0.45, 0.8)).x);
    float phase = FULL_TURN * (in_wind.x / WAVELENGTH + 1.9 * bend.x);
    vec2 heading = upwind + perpendicular(upwind) * (0.9 * bend.z);
    float slope = mix(CALM_SLOPE, WINDY_SLOPE, smoothstep(0.0, 0.6, snow.wind)) * field * strength;
    return heading * (slope * (cos(phase) + 0.4 * cos(2.0 * phase)));
}

vec3 relief_normal(vec3 world, vec3 normal, float pixel_size) {
    vec2 plan = world.xz + world.y * PATTERN_SHEAR;
    vec2 dunes = 0.08 * relief_slope(plan, mat2(0.5, -0.7, 0.8, 0.6), 13.0, pixel_size);
    vec2 swells = 0.15 * relief_slope(plan, mat2(0.8, 0.4, -0.6, 0.55), 1.7, pixel_size);
    vec2 lumps = 0.07 * relief_slope(plan, mat2(0.95, 0.2, -0.3, 0.6), 0.29, pixel_size);
    // The pattern lies level, so it would run down a rim in streaks.
    vec2 slope = (dunes + swells + lumps + ripple_slope(plan, pixel_size)) * saturate(normal.y * 2.5 - 1.2);

    vec2 place = pattern_place(world, normal);
    vec2 crumbs = 0.13 * relief_slope(place, mat2(0.6, -0.8, 0.8, 0.6), 0.04, pixel_size);
    vec2 grain = 0.2 * relief_slope(place, OCTAVE_TURN, 0.009, pixel_size);
    slope += crumbs + grain;
    return normalize(normal - vec3(slope.x, (1.0 - abs(normal.y)) * (crumbs.y + grain.y), slope.y));
}

#endif
