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

// Where first snow settles last, and a thaw bites first, from 0 to 1. In deep snow, small patches would be steep pits.
float patchiness(vec2 plan) {
    const float FULL_DETAIL_DEPTH = 0.3;
    float detail = FULL_DETAIL_DEPTH / max(snow.depth, FULL_DETAIL_DEPTH);
    float broad = value_noise(plan * 0.19).x - 0.5;
    float middling = value_noise(OCTAVE_TURN * plan * 0.57).x - 0.5;
    float fine = value_noise(plan * OCTAVE_TURN * 1.7).x - 0.5;
    return 0.5 + 0.6 * broad + 0.55 * sqrt(detail) * middling + 0.25 * detail * fine;
}

// The share of its thickness that the snow has before and after the thaw.
struct Lying {
    float settled;
    float unmelted;
};

Lying lying_share(vec2 plan, float warmth) {
    // In metres. Shallower snow lies unevenly.
    const float EVEN_DEPTH = 0.1;
    const float UNEVENNESS = 1.1;
    if (!IS_MELTING && snow.depth >= EVEN_DEPTH) return Lying(1.0, 1.0);
    float pattern = patchiness(plan);
    float settled = max(1.0 + UNEVENNESS * max(1.0 - snow.depth / EVEN_DEPTH, 0.0) * (0.5 - pattern), 0.0);
    return Lying(settled, IS_MELTING ? settled * snow_natural_unmelted(snow.melt, warmth, pattern) : settled);
}

// The height of the body. It rises out of the surface once the snow covers that, and is negative before.
float body_height(float thickness) { return min(thickness, 2.0 * (thickness - SNOW_COVERING_DEPTH)); }

// The inverse.
float thickness_of_body(float height) { return max(height, height / 2.0 + SNOW_COVERING_DEPTH); }

#endif
