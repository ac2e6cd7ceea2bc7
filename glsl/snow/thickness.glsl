// How thick natural snow lies now, and how much of that stands up as a body. The blanket, the caps and the snow's
// colour all ask this, so they agree. `plan` is the x and z that materials see.
#ifndef THICKNESS_GLSL
#define THICKNESS_GLSL

#include "snow_block.glsl"
#include "snow_formulas.glsl"
#include "common/noise.glsl"
#include "common/specialization.glsl"

// shared with Rust
// Snow that is fewer pixels high than this is colour alone.
const float MIN_BODY_PIXELS = 0.7;
// end of shared

const mat2 OCTAVE_TURN = mat2(0.8, 0.6, -0.6, 0.8);

// Snow flattens into colour alone as it gets thinner than a pixel.
float body_fade(float height, float pixel_size) { return smoothstep(MIN_BODY_PIXELS, 1.0, height / pixel_size); }

// Where first snow settles last, and a thaw bites first, from 0 to 1. In y is about how far the octaves that are
// finer than `blur` metres would move that. In deep snow, small patches would be steep pits.
vec2 patchiness(vec2 plan, float blur) {
    const float FULL_DETAIL_DEPTH = 0.3;
    const vec3 FREQUENCIES = vec3(0.19, 0.57, 1.7);
    const float SPREAD_PER_AMPLITUDE = 0.45;
    float detail = FULL_DETAIL_DEPTH / max(snow.depth, FULL_DETAIL_DEPTH);
    vec3 amplitudes = vec3(0.6, 0.55 * sqrt(detail), 0.25 * detail);
    vec3 sharpness = clamp(2.0 - 4.0 * blur * FREQUENCIES, 0.0, 1.0);
    vec3 octaves = vec3(0.5);
    if (sharpness.x > 0.0) octaves.x = value_noise(plan * FREQUENCIES.x).x;
    if (sharpness.y > 0.0) octaves.y = value_noise(OCTAVE_TURN * plan * FREQUENCIES.y).x;
    if (sharpness.z > 0.0) octaves.z = value_noise(plan * OCTAVE_TURN * FREQUENCIES.z).x;
    float lost = length(amplitudes * sqrt(1.0 - sharpness * sharpness));
    return vec2(0.5 + dot((octaves - 0.5) * sharpness, amplitudes), SPREAD_PER_AMPLITUDE * lost);
}

struct Lying {
    float settled; // the share of its thickness that the snow has before the thaw
    float unmelted; // and after it
    float closed; // the share of the blur that is not open patches
};

Lying lying_share(vec2 plan, float warmth, float blur) {
    // In metres. Shallower snow lies unevenly.
    const float EVEN_DEPTH = 0.1;
    const float UNEVENNESS = 1.1;
    if (!IS_MELTING && snow.depth >= EVEN_DEPTH) return Lying(1.0, 1.0, 1.0);
    vec2 pattern = patchiness(plan, blur);
    float settled = max(1.0 + UNEVENNESS * max(1.0 - snow.depth / EVEN_DEPTH, 0.0) * (0.5 - pattern.x), 0.0);
    if (!IS_MELTING) return Lying(settled, settled, 1.0);
    float most_enduring = snow_natural_endurance(warmth, pattern.x - pattern.y);
    float least_enduring = snow_natural_endurance(warmth, pattern.x + pattern.y);
    float closed = most_enduring > least_enduring ? 1.0 - smoothstep(least_enduring, most_enduring, snow.melt) : 1.0;
    return Lying(settled, settled * snow_natural_unmelted(snow.melt, most_enduring), closed);
}

// The height of the body. It rises out of the surface once the snow covers that, and is negative before.
float body_height(float thickness) { return min(thickness, 2.0 * (thickness - SNOW_COVERING_DEPTH)); }

// From 0 to 1: how much light gets through an edge of the body.
float thinness_of(float height) {
    // In metres.
    const float GLOW_DEPTH = 0.12;
    return GLOW_DEPTH / (GLOW_DEPTH + height);
}

// The inverse of body_height().
float thickness_of_body(float height) { return max(height, height / 2.0 + SNOW_COVERING_DEPTH); }

#endif
