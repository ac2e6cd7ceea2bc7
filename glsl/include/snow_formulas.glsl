// The snow models as pure functions. This file needs no other, no binding and no extension,
// so any renderer can use it in any stage. `from` is the unit vector toward where snow comes from.
#ifndef SNOW_FORMULAS_GLSL
#define SNOW_FORMULAS_GLSL

// ---- noise

float snow_noise_pulse(float seconds) { return 30.0 * abs(sin(0.15 * seconds)); }

// Evaluate this for each vertex, and interpolate it.
float snow_noise_up(vec3 from, vec3 world_normal) { return clamp(dot(from, world_normal), 0.0, 1.0); }

// `pattern` is noise(uv1 * control.x).r * noise(uv1 * control.y).g, and `threshold` is control.w: less than 1.
float snow_noise_cover(float pattern, float up, float count, float threshold) {
    return clamp((pattern * up * count - threshold) / (1.0 - threshold), 0.0, 1.0);
}

// ---- slope

float snow_slope_cover(vec3 from, vec3 world_normal, float level) {
    // Rounding can push the dot product past 1, which would leave snow at level 0.
    return min(dot(world_normal, from), 1.0) > 1.0 - 2.0 * level ? 1.0 : 0.0;
}

bool snow_slope_lifts(vec3 from, vec3 world_normal, float level) {
    return dot(world_normal, from) >= 1.0 - 4.0 / 3.0 * level;
}

// `normal_sum` adds up the distinct world normals at the position that pass snow_slope_lifts.
vec3 snow_slope_offset(vec3 from, vec3 normal_sum, float level, float thickness) {
    return (from + (length(normal_sum) > 1e-3 ? normalize(normal_sum) : from)) * thickness * level;
}

// ---- natural

// How well snow stays on a surface, from 0 to 1. Wind plasters it onto walls that face the wind.
float snow_natural_grip(vec3 from, vec3 world_normal) {
    float plaster = smoothstep(0.3, 1.0, dot(world_normal, from)) * smoothstep(-0.3, 0.0, world_normal.y);
    return max(smoothstep(0.39, 0.54, world_normal.y), 0.55 * plaster * length(from.xz));
}

// How hard a thaw works on a place, from 0 to 1. Sunlit and steep places go first.
float snow_natural_warmth(float sunlight, float normal_y) {
    return 0.65 * sunlight + 0.35 * (1.0 - smoothstep(0.7, 1.0, normal_y));
}

// The melt at which a place is bare. Patches open first where `pattern` is highest.
float snow_natural_endurance(float warmth, float pattern) {
    return clamp(1.14 - 0.55 * warmth - 0.5 * pattern, 0.2, 1.0);
}

// The share of its thickness that a thaw leaves. The snow sinks evenly until it is gone.
float snow_natural_unmelted(float melt, float endurance) { return max(1.0 - melt / endurance, 0.0); }

// The same from sunlight and slope. `pattern` is noise from 0 to 1.
float snow_natural_thaw(float melt, float sunlight, float normal_y, float pattern) {
    return snow_natural_unmelted(melt, snow_natural_endurance(snow_natural_warmth(sunlight, normal_y), pattern));
}

// Snow this many metres deep hides what it lies on.
const float SNOW_COVERING_DEPTH = 0.04;

// The share of a surface that snow of this depth hides, on average.
float snow_natural_fill(float depth) {
    float share = clamp(depth / SNOW_COVERING_DEPTH, 0.0, 1.0);
    return share * (0.7 + 0.3 * share);
}

// Covers where `pattern` is under `fill`. `softness` is half the width of the edge, in the pattern's units.
float snow_natural_threshold(float fill, float pattern, float softness) {
    // smoothstep() is undefined between equal edges.
    if (softness <= 0.0) return pattern < fill ? 1.0 : 0.0;
    return smoothstep(-softness, softness, mix(-softness, 1.0 + softness, fill) - pattern);
}

// In the open. `supply` is grip x thaw. Multiply it by the share of the snow that shelter lets through.
float snow_natural_cover(float depth, float supply, float pattern) {
    return snow_natural_threshold(snow_natural_fill(depth) * supply, pattern, 0.15);
}

// The height of the snow on an open patch that is `width` across.
float snow_natural_height(float depth, float width, float normal_y) {
    return min(depth, width / 2.0) * smoothstep(0.4, 0.74, normal_y);
}

#endif
