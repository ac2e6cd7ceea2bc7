// Averages squares of 4x4 pixels. From the picture itself it takes only what is too bright to show.
#version 460
#include "common/workgroup.glsl"
#include "light/sky.glsl"
#include "passes/bloom/sizes.glsl"

layout(constant_id = FIRST_PASS_CONSTANT) const bool TAKES_EXCESS = false;

layout(set = PASS_SET) uniform sampler2DArray larger;
layout(set = PASS_SET, rgba16f) uniform writeonly restrict image2DArray smaller;

vec3 excess_of(vec3 radiance) {
    // After exposure. Sunlit snow stays under the first, and the sun itself counts as the second.
    const vec2 RANGE = vec2(1.25, 40.0);
    float peak = max_component(radiance) * sky.exposure;
    return peak > RANGE.x ? radiance * ((min(peak, RANGE.y) - RANGE.x) / peak) : vec3(0);
}

void main() {
    ivec2 pixel = thread_pixel();
    if (any(greaterThanEqual(pixel, imageSize(smaller).xy))) return;
    vec2 per_texel = 1.0 / vec2(textureSize(larger, 0).xy);
    vec3 sum = vec3(0);
    // The sampler averages each quarter.
    for (int i = 0; i < 4; i++) {
        vec2 tap = vec2(pixel * BLOOM_SHRINKING + 2 * square_corner(i) + 1);
        vec3 radiance = textureLod(larger, vec3(tap * per_texel, 0), 0.0).rgb;
        sum += TAKES_EXCESS ? excess_of(radiance) : radiance;
    }
    imageStore(smaller, ivec3(pixel, 0), vec4(sum / 4.0, 1));
}
