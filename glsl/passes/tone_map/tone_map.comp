// Finishes the picture: adds the flakes and the bloom, then applies exposure, the tone curve and sRGB.
// For linear output it stops after the flakes.
#version 460
#include "common/noise.glsl"
#include "common/workgroup.glsl"
#include "light/radiance.glsl"
#include "light/sky.glsl"
#include "passes/bloom/sizes.glsl"
#include "passes/flakes/cover.glsl"
#include "passes/tone_map/encoding.glsl"

layout(constant_id = FIRST_PASS_CONSTANT) const bool HAS_FLAKES = false;
layout(constant_id = FIRST_PASS_CONSTANT + 1) const bool STAYS_LINEAR = false;
// For a caller's projection whose y points up.
layout(constant_id = FIRST_PASS_CONSTANT + 2) const bool FLIPS_ROWS = false;
layout(constant_id = FIRST_PASS_CONSTANT + 3) const bool HAS_BLOOM = false;

layout(set = PASS_SET) uniform sampler2DArray radiance_image;
// A quarter as wide.
layout(set = PASS_SET) uniform sampler2D bloom_image;
layout(set = PASS_SET, rgba8) uniform writeonly restrict image2D picture;
layout(set = PASS_SET, rgba16f) uniform writeonly restrict image2D linear_picture;

// Flakes move on their own, so they stay out of the anti-aliasing history.
void add_flakes(ivec2 pixel, inout Radiance radiance) {
    const float MAX_COVER = 0.95;
    uint steps = imageLoad(flake_cover, pixel).x;
    if (steps == 0) return;
    imageStore(flake_cover, pixel, uvec4(0));
    float cover = min(float(int(steps & (1u << FLAKE_COVER_BITS) - 1)) / FLAKE_COVER_SCALE, MAX_COVER);
    vec3 flake_radiance = sky.from_above * 0.45 + sky.horizon * 0.35 + sky.sun_light * 0.4;
    // In front of the sky they are weather, and no part of what the scene covers.
    radiance.lit = mix(radiance.lit, vec4(flake_radiance, IS_TRANSPARENT ? 1.0 : radiance.lit.a), cover);
    radiance.unlit *= 1.0 - cover;
    float lamplight = float(int(steps >> FLAKE_COVER_BITS)) / FLAKE_LIGHT_SCALE;
    radiance.lit.rgb += frame.lamps.mean_color * (lamplight / sky.exposure);
}

// It lies only over what is lit, so unlit colours and a transparent background stay as they are.
void add_bloom(ivec2 pixel, inout Radiance radiance) {
    vec2 place = (vec2(pixel) + 0.5) / (BLOOM_SHRINKING * vec2(textureSize(bloom_image, 0)));
    float lit_share = (IS_TRANSPARENT ? radiance.lit.a : 1.0) - radiance.unlit.a;
    radiance.lit.rgb += textureLod(bloom_image, place, 0.0).rgb * max(lit_share, 0.0);
}

// Deepens the darks.
vec3 toe(vec3 color) {
    const float LENGTH = 0.12;
    const float SLOPE_AT_BLACK = 0.35;
    return color * (color + SLOPE_AT_BLACK * LENGTH) / (color + LENGTH) * (1.0 + LENGTH);
}

// Rolls off toward 1 so gently that sunlit snow keeps its relief. What is far too bright fades to white.
vec3 shoulder(vec3 color) {
    const float START = 0.62;
    const float WHITENING = 0.2;
    float peak = max_component(color);
    float excess = peak - START;
    if (!(excess > 0.0)) return color;
    float rolled_off = START + (1.0 - START) * excess / (excess + 1.0 - START);
    float whiteness = 1.0 - 1.0 / (1.0 + WHITENING * (peak - rolled_off));
    return mix(color * (rolled_off / peak), vec3(rolled_off), whiteness);
}

vec3 tone_curve(vec3 radiance) { return shoulder(toe(clamp(radiance * sky.exposure, 0.0, MAX_RADIANCE))); }

// Between 0 and 1, and no longer premultiplied.
vec4 display_color(Radiance radiance) {
    const float NEXT_TO_NOTHING = 1e-4;
    float alpha = IS_TRANSPARENT ? radiance.lit.a : 1.0;
    float lit_share = max(alpha - radiance.unlit.a, NEXT_TO_NOTHING);
    vec3 lit = IS_FULL ? tone_curve(radiance.lit.rgb / lit_share) * lit_share : radiance.lit.rgb;
    return vec4((lit + radiance.unlit.rgb) / max(alpha, NEXT_TO_NOTHING), alpha);
}

// Up to half of an 8-bit step either way, which keeps the sky and shaded snow free of bands.
float dither(ivec2 pixel) { return (fract(dot(vec2(pixel), R2_STEPS)) - 0.5) / 255.0; }

void main() {
    ivec2 pixel = thread_pixel();
    if (!is_in_picture(pixel)) return;
    Radiance radiance = Radiance(texelFetch(radiance_image, ivec3(pixel, LIT_LAYER), 0), vec4(0));
    if (HAS_UNLIT_LAYER) radiance.unlit = texelFetch(radiance_image, ivec3(pixel, UNLIT_LAYER), 0);
    if (HAS_FLAKES) add_flakes(pixel, radiance);
    if (HAS_BLOOM) add_bloom(pixel, radiance);

    ivec2 target = FLIPS_ROWS ? ivec2(pixel.x, frame.camera.size.y - 1 - pixel.y) : pixel;
    if (STAYS_LINEAR) {
        imageStore(linear_picture, target, vec4(radiance.lit.rgb + radiance.unlit.rgb, radiance.lit.a));
    } else {
        vec4 encoded = encode_for_display(display_color(radiance));
        if (IS_FULL && encoded.a > 0.0) encoded.rgb += dither(pixel);
        imageStore(picture, target, encoded);
    }
}
