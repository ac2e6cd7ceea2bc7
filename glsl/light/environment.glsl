// Reads `light.environment`: an equirectangular picture, with -Z in its middle and +Y at its top.
#ifndef ENVIRONMENT_GLSL
#define ENVIRONMENT_GLSL

#include "common/frame.glsl"

layout(set = PASS_SET) uniform sampler2D environment_picture;
// A small copy without its sun, which has shadows of its own.
layout(set = PASS_SET) uniform sampler2D environment_light;

// `turn` is a share of a full one.
vec3 sample_environment(sampler2D map, vec3 direction, float turn) {
    // Straight up, any column will do.
    float around = atan(direction.x, -direction.z + 1e-20) / FULL_TURN + turn;
    float down = 2.0 * acos(clamp(direction.y, -1.0, 1.0)) / FULL_TURN;
    // The sampler repeats, which suits only the columns.
    float half_row = 0.5 / float(textureSize(map, 0).y);
    return textureLod(map, vec2(around + 0.5, clamp(down, half_row, 1.0 - half_row)), 0.0).rgb;
}

#endif
