// Adds a narrow and a wide blur of the excess light, as a lens scatters it.
#version 460
#extension GL_EXT_control_flow_attributes : require
#include "common/color.glsl"
#include "common/workgroup.glsl"
#include "passes/bloom/sizes.glsl"

// shared with Rust
layout(push_constant) uniform BloomConstants {
    float reach; // of both blurs; at 1, their taps are a texel apart
    float strength;
} bloom;
// end of shared

layout(set = PASS_SET) uniform sampler2DArray fine;
layout(set = PASS_SET) uniform sampler2DArray coarse;
layout(set = PASS_SET, rgba16f) uniform writeonly restrict image2D made_bloom;

// `place` is in texels.
vec3 blurred(sampler2DArray source, vec2 place, int radius) {
    vec2 per_texel = 1.0 / vec2(textureSize(source, 0).xy);
    vec4 sum = vec4(0);
    [[unroll]] for (int y = -radius; y <= radius; y++) {
        [[unroll]] for (int x = -radius; x <= radius; x++) {
            float radius_share = min(length(vec2(x, y)) / (float(radius) + 0.8), 1.0);
            vec3 tap = textureLod(source, vec3((place + vec2(x, y) * bloom.reach) * per_texel, 0), 0.0).rgb;
            sum += vec4(tap, 1) * ((1.0 - radius_share) * (1.0 - radius_share));
        }
    }
    return sum.rgb / sum.a;
}

void main() {
    const float NARROW_SHARE = 0.16;
    const float WIDE_SHARE = 0.2;
    ivec2 pixel = thread_pixel();
    if (any(greaterThanEqual(pixel, imageSize(made_bloom)))) return;
    vec2 place = vec2(pixel) + 0.5;
    vec3 glow = blurred(fine, place, 2) * NARROW_SHARE + blurred(coarse, place / BLOOM_SHRINKING, 2) * WIDE_SHARE;
    imageStore(made_bloom, pixel, vec4(min(glow * bloom.strength, MAX_RADIANCE), 1));
}
