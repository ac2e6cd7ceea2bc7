// The `slope` model in an ordinary forward renderer, with plain_snow.frag. It needs only snow_formulas.glsl:
//
//     snowcity headers include
//     glslc -Iinclude -c examples/plain_snow.vert examples/plain_snow.frag
#version 450
#include "snow_formulas.glsl"

layout(set = 0, binding = 0) uniform Snow {
    vec3 from; // a unit vector toward where the snow comes from
    float level;
    vec3 color;
    float thickness;
} snow;

layout(push_constant) uniform Transforms {
    mat4 clip_from_world;
    mat4 world_from_mesh;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec3 world_normal;
layout(location = 1) out vec2 surface_uv;

void main() {
    world_normal = normalize(transpose(inverse(mat3(world_from_mesh))) * normal);
    surface_uv = uv;
    vec3 world = (world_from_mesh * vec4(position, 1)).xyz;
    // This suits smooth meshes. On hard edges, pass the sum of the lifting normals at the position instead.
    if (snow_slope_lifts(snow.from, world_normal, snow.level)) {
        world += snow_slope_offset(snow.from, world_normal, snow.level, snow.thickness);
    }
    gl_Position = clip_from_world * vec4(world, 1);
}
