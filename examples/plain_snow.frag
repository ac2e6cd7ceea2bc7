// The fragment stage for plain_snow.vert.
#version 450
#include "snow_formulas.glsl"

layout(set = 0, binding = 0) uniform Snow {
    vec3 from;
    float level;
    vec3 color;
    float thickness;
} snow;

layout(set = 0, binding = 1) uniform sampler2D base_color;

layout(location = 0) in vec3 world_normal;
layout(location = 1) in vec2 surface_uv;

layout(location = 0) out vec4 albedo;

void main() {
    float cover = snow_slope_cover(snow.from, normalize(world_normal), snow.level);
    albedo = vec4(mix(texture(base_color, surface_uv).rgb, snow.color, cover), 1);
}
