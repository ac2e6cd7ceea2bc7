// The snow line.
#ifndef SNOW_LINE_GLSL
#define SNOW_LINE_GLSL

#include "snow_block.glsl"
#include "common/math.glsl"
#include "common/noise.glsl"
#include "common/specialization.glsl"

// The share of its depth that the snow has at a position as materials see it.
float share_above_line(vec3 world) {
    // The snow starts up to this share of the line's width above it.
    const float MAX_START = 0.7;
    // For each width of the line.
    const vec3 FREQUENCIES = vec3(0.9, 3.7, 15.0);
    const vec3 AMPLITUDES = vec3(0.55, 0.3, 0.15);
    // In metres.
    const float MIN_WIDTH = 0.01;
    const float MIN_PATTERN_SIZE = 4.0;
    if (!HAS_SNOW_LINE) return 1.0;
    float height = (world.y - snow.line) / max(snow.line_width, MIN_WIDTH);
    if (height <= 0.0 || height >= 1.0) return saturate(height);
    vec2 place = world.xz / max(snow.line_width, MIN_PATTERN_SIZE);
    vec3 octaves = vec3(value_noise(place * FREQUENCIES.x).x, value_noise(place.yx * FREQUENCIES.y).x,
                        value_noise(-place * FREQUENCIES.z).x);
    return smoothstep(MAX_START * smoothstep(0.2, 0.8, dot(octaves, AMPLITUDES)), 1.0, height);
}

#endif
