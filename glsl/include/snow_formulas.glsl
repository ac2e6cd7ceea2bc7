// The snow models as pure functions. This file needs no other, no binding and no extension,
// so any renderer can use it in any stage. `from` is the unit vector toward where snow comes from.
#ifndef SNOW_FORMULAS_GLSL
#define SNOW_FORMULAS_GLSL

// ---- noise

float snow_noise_pulse(float seconds) { return 30.0 * abs(sin(0.15 * seconds)); }

// Evaluate this for each vertex, and interpolate it.
float snow_noise_up(vec3 from, vec3 world_normal) { return clamp(dot(from, world_normal), 0.0, 1.0); }

// `pattern` is noise(uv1 * control.x).r * noise(uv1 * control.y).g, and `threshold` is control.w.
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

// The share that a thaw leaves. Sunlit and steep places go first. `pattern` is noise from 0 to 1.
float snow_natural_thaw(float melt, float sunlight, float normal_y, float pattern) {
    float resistance = 0.2 + 0.3 * (1.0 - sunlight) + 0.2 * smoothstep(0.7, 1.0, normal_y) + 0.3 * (1.0 - pattern);
    return clamp((resistance - melt) / (0.3 * resistance), 0.0, 1.0);
}

// `supply` is grip x thaw. The first decimetre of snow fills in patch by patch.
float snow_natural_surplus(float depth, float supply, float pattern) {
    return sqrt(min(depth * 10.0, 1.0)) * supply - 0.02 - 0.62 * pattern;
}

// In the open. Multiply it by the share of the snow that shelter lets through.
float snow_natural_cover(float depth, float supply, float pattern) {
    return smoothstep(0.0, 0.3, snow_natural_surplus(depth, supply, pattern));
}

// The share of the full height. Snow rises as it comes to cover.
float snow_natural_body(float depth, float supply, float pattern) {
    float risen = clamp((snow_natural_surplus(depth, supply, pattern) - 0.1) / (0.87 - 0.62 * pattern), 0.0, 1.0);
    return risen * (2.0 - risen) * smoothstep(0.0, 0.3, risen);
}

// The height of the snow on an open patch that is `width` across.
float snow_natural_height(float depth, float width, float normal_y) {
    return min(depth, width / 2.0) * mix(0.45, 1.0, smoothstep(0.5, 0.8, normal_y));
}

#endif
