// The patterns in which snow covers a surface that it does not hide: a dusting, slush, and the load on leaves.
#ifndef GRAIN_GLSL
#define GRAIN_GLSL

#include "snow/thickness.glsl"

struct Grain {
    float pattern; // from 0 to 1; snow settles first where it is low
    float softness; // grows as the pattern gets finer than a pixel, so the mean cover stays the same
};

const Grain EVEN_GRAIN = Grain(0.5, 0.5);

// The amplitudes of four octaves.
const vec4 DUSTING = vec4(0.2, 0.35, 0.7, 0.85);
const vec4 SLUSH = vec4(0.3, 0.4, 0.6, 0.6);
const vec4 CLUMPS = vec4(0.7, 0.85, 0.4, 0.2);

// Patterns lie level. Shearing them by this much for each metre of height keeps floors from looking alike.
const vec2 PATTERN_SHEAR = vec2(0.12, 0.16);

// Where a point is in a pattern. On a wall, that stands upright and is squeezed into ledges.
vec2 pattern_place(vec3 world, vec3 face_normal) {
    const float WALL_NORMAL_Y = 0.6;
    const float SQUEEZE = 1.8;
    const float SHEAR = 0.3;
    if (abs(face_normal.y) >= WALL_NORMAL_Y) return world.xz + world.y * PATTERN_SHEAR;
    vec2 along_and_across = abs(face_normal.x) > abs(face_normal.z) ? world.zx : world.xz;
    return vec2(along_and_across.x + SHEAR * along_and_across.y, SQUEEZE * world.y);
}

Grain grain_at(vec2 place, float pixel_size, vec4 amplitudes) {
    const vec4 FREQUENCIES = vec4(1.3, 6.1, 27.0, 95.0);
    const float CRISPEST = 0.03;
    // Half the width of the edge that stands in for an octave of amplitude 1.
    const float SOFTNESS_PER_AMPLITUDE = 0.36;
    vec4 sharpness = IS_DISTANT ? vec4(0) : clamp(2.0 - 2.4 * pixel_size * FREQUENCIES, 0.0, 1.0);
    vec4 octaves = vec4(0.5);
    if (sharpness.x > 0.0) octaves.x = value_noise(place * FREQUENCIES.x).x;
    if (sharpness.y > 0.0) octaves.y = value_noise(OCTAVE_TURN * place * FREQUENCIES.y).x;
    if (sharpness.z > 0.0) octaves.z = value_noise(place * OCTAVE_TURN * FREQUENCIES.z).x;
    if (sharpness.w > 0.0) octaves.w = value_noise(OCTAVE_TURN * OCTAVE_TURN * place * FREQUENCIES.w).x;
    float lost = length(amplitudes * sqrt(1.0 - sharpness * sharpness));
    float pattern = saturate(0.5 + dot((octaves - 0.5) * sharpness, amplitudes));
    return Grain(pattern, CRISPEST + SOFTNESS_PER_AMPLITUDE * lost);
}

#endif
