// How surfaces reflect light: glTF's metallic-roughness model, and what sets snow apart.
// `n_dot_l` is the cosine between the normal and the light; `v` is toward the eye, and `h` halfway between.
#ifndef BRDF_GLSL
#define BRDF_GLSL

#include "common/math.glsl"
#include "common/noise.glsl"

// The shares of light that come straight back from a surface that is no metal.
const float DIELECTRIC_REFLECTANCE = 0.04;
const float ICE_REFLECTANCE = 0.02;

// The GGX distribution of microfacets (Walter et al. 2007), times pi.
float ggx_distribution(float n_dot_h, float alpha) {
    float alpha_squared = alpha * alpha;
    float spread = n_dot_h * n_dot_h * (alpha_squared - 1.0) + 1.0;
    return alpha_squared / (spread * spread);
}

// Smith's height-correlated masking and shadowing over 4 (n.l) (n.v), as Hammon (2017) approximates it.
float smith_visibility(float n_dot_l, float n_dot_v, float alpha) {
    return 0.5 / mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha);
}

// Schlick (1994). `f0` is the reflectance head on.
vec3 schlick_fresnel(vec3 f0, float v_dot_h) { return mix(f0, vec3(1), pow(saturate(1.0 - v_dot_h), 5.0)); }

// The share of a light that is mirrored toward the eye, with its cosine.
vec3 specular_share(vec3 normal, vec3 to_eye, vec3 to_light, vec3 halfway, vec3 f0, float roughness) {
    // A smoother surface would mirror the sun in less than a pixel.
    const float MIN_ALPHA = 0.012;
    float alpha = max(roughness * roughness, MIN_ALPHA);
    float n_dot_l = max(dot(normal, to_light), 0.0);
    float n_dot_v = abs(dot(normal, to_eye)) + 1e-4;
    float lobe = ggx_distribution(dot(normal, halfway), alpha) * smith_visibility(n_dot_l, n_dot_v, alpha);
    return schlick_fresnel(f0, dot(to_eye, halfway)) * (lobe * n_dot_l);
}

// The share of even surroundings that is mirrored: a fit to the integral of the above (Karis 2014).
vec3 environment_reflectance(vec3 f0, float roughness, float n_dot_v) {
    vec4 fit = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float grazing = min(fit.x * fit.x, exp2(-9.28 * n_dot_v)) * fit.x + fit.y;
    vec2 scale_and_bias = vec2(-1.04, 1.04) * grazing + fit.zw;
    return f0 * scale_and_bias.x + scale_and_bias.y;
}

// Lambert's cosine, wrapped: light spreads inside snow and comes out past the terminator, with less red left in it.
vec3 wrapped_diffuse(float n_dot_l, float snow_cover) {
    const vec3 SNOW_WRAP = vec3(0.10, 0.15, 0.22);
    vec3 wrap = snow_cover * SNOW_WRAP;
    return max(n_dot_l + wrap, 0.0) / (1.0 + wrap);
}

// Snow is rough at every scale, and its own bumps shade it more as it turns from the sun. So it darkens faster
// than Lambert's cosine, which is what gives form to the white. `level_n_dot_l` is that of level ground.
float self_shading(float n_dot_l, float level_n_dot_l, float snow_cover) {
    const float STRENGTH = 0.75;
    const float LOW_SUN = 0.25;
    const float MAX_TURNED_TOWARD = 0.3;
    const float MAX_TURNED_AWAY = 0.55;
    float turned_away = (level_n_dot_l - n_dot_l) / max(level_n_dot_l, LOW_SUN);
    return 1.0 - snow_cover * STRENGTH * clamp(turned_away, -MAX_TURNED_TOWARD, MAX_TURNED_AWAY);
}

// Sunlight that comes through thin snow, mostly onward. Ice takes a little red out of it.
vec3 transmitted_glow(float thinness, float n_dot_l, float v_dot_l) {
    const vec3 TRANSMITTANCE = vec3(0.5, 0.62, 0.72);
    float onward = 0.45 + 0.55 * max(-v_dot_l, 0.0);
    return TRANSMITTANCE * (thinness * onward * (1.0 - saturate(n_dot_l)));
}

// The glint of the one crystal in each cell of a grid, whose side is 2^level metres.
// `wanted_level` suits the pixel.
float crystal_glint(vec3 world, vec3 halfway, float level, float wanted_level) {
    const int SEED_PER_LEVEL = 977;
    const float RADII_PER_CELL = 2.6;
    // A facet starts to flash, and is brightest, at these cosines from the halfway vector.
    const vec2 GLINT_COSINES = vec2(0.93, 0.985);
    vec3 place = world * exp2(-level);
    vec3 cell = floor(place);
    vec3 random = random_fractions(uvec3(ivec3(cell) + int(level) * SEED_PER_LEVEL));
    vec3 crystal = 0.3 + 0.4 * fract(random * 57.0);
    vec3 facet_normal = normalize(random - 0.5 + 1e-5);
    float spot = max(1.0 - distance(place - cell, crystal) * exp2(level - wanted_level) * RADII_PER_CELL, 0.0);
    return spot * smoothstep(GLINT_COSINES.x, GLINT_COSINES.y, dot(facet_normal, halfway));
}

// Crystals sit in a grid that is fixed in the world, so they stay put as the camera moves. The grid's
// size follows the pixel's, in octaves that fade into each other (Bowles and Wang 2015).
float sparkle(vec3 world, vec3 halfway, float pixel_size) {
    const float PIXELS_PER_CELL = 3.0;
    const float MIN_PIXEL_SIZE = 0.0007;
    float wanted_level = log2(max(pixel_size, MIN_PIXEL_SIZE) * PIXELS_PER_CELL);
    float glint = 0.0;
    for (int i = 0; i < 2; i++) {
        float level = floor(wanted_level) + float(i);
        glint += crystal_glint(world, halfway, level, wanted_level) * (1.0 - abs(wanted_level - level));
    }
    return glint;
}

#endif
