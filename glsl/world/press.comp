// Presses the triangles of meshes into pages. A column of workgroups takes one mesh on one page.
#version 460
#include "common/math.glsl"
#include "snow/shaping/pages.glsl"
#include "world/mesh.glsl"

// shared with Rust
// These turn a position of the mesh into metres from the page's corner, and a height as pages keep it.
struct Stamp {
    vec4 x_from_mesh;
    vec4 y_from_mesh;
    vec4 z_from_mesh;
    uvec4 mesh; // as in its shape
    uint triangle_count; // 0 clears the page
    uint slot;
    uvec2 unused;
};
// end of shared

layout(local_size_x_id = 0) in;

// The pass's own set follows the world's.
layout(set = WORLD_SET + 1) readonly restrict buffer Stamps { Stamp stamps[]; };
layout(set = WORLD_SET + 1) restrict buffer PressWords { uint press_words[]; };

vec3 place_corner(Stamp stamp, vec3 position) {
    return vec4(position, 1) * mat3x4(stamp.x_from_mesh, stamp.y_from_mesh, stamp.z_from_mesh);
}

// A mark's side slopes, so that it is smooth between texels. At the margin it has risen out of any snow.
float height_beside(vec3 from, vec3 to, vec2 point) {
    const float SLOPE = 2.5;
    const float FINAL_RISE = 4.0;
    const float RISE_EXPONENT = 6.0;
    vec3 edge = to - from;
    vec3 nearest = from + edge * saturate(dot(point - from.xz, edge.xz) / max(dot(edge.xz, edge.xz), 1e-12));
    float beside = distance(nearest.xz, point);
    return beside > PRESS_MARGIN ? NOT_PRESSED
                                 : nearest.y + SLOPE * beside + FINAL_RISE * pow(beside / PRESS_MARGIN, RISE_EXPONENT);
}

float height_under(mat3 corners, vec2 point) {
    float height = min(height_beside(corners[0], corners[1], point), height_beside(corners[1], corners[2], point));
    height = min(height, height_beside(corners[2], corners[0], point));
    vec3 weights = barycentrics_on_ray(corners, Ray(vec3(point.x, corners[0].y, point.y), UP));
    bool is_under = area_normal(corners).y != 0.0 && all(greaterThanEqual(weights, vec3(0)));
    return is_under ? min(height, (corners * weights).y) : height;
}

void press_triangle(Stamp stamp, uint number) {
    PackedMesh mesh = PackedMesh(stamp.mesh.x, stamp.mesh.y, stamp.mesh.z, stamp.mesh.w);
    mat3 in_mesh = load_positions(mesh, load_triangle(mesh, number).vertices);
    mat3 corners = mat3(place_corner(stamp, in_mesh[0]), place_corner(stamp, in_mesh[1]),
                        place_corner(stamp, in_mesh[2]));
    vec2 low = min(min(corners[0].xz, corners[1].xz), corners[2].xz) - PRESS_MARGIN;
    vec2 high = max(max(corners[0].xz, corners[1].xz), corners[2].xz) + PRESS_MARGIN;
    ivec2 first = ivec2(clamp(ceil(low / PAGE_TEXEL_SIZE), 0.0, float(PAGE_TEXELS)));
    ivec2 size = max(ivec2(clamp(ceil(high / PAGE_TEXEL_SIZE), 0.0, float(PAGE_TEXELS))) - first, 0);
    for (int i = int(gl_LocalInvocationID.x); i < size.x * size.y; i += int(gl_WorkGroupSize.x)) {
        ivec2 texel = first + ivec2(i % size.x, i / size.x);
        float height = height_under(corners, vec2(texel) * PAGE_TEXEL_SIZE);
        if (height < NOT_PRESSED) {
            atomicMax(press_words[page_word_index(stamp.slot, texel)], pack_pressed_height(height));
        }
    }
}

void main() {
    Stamp stamp = stamps[gl_WorkGroupID.x];
    if (stamp.triangle_count == 0) {
        for (uint i = gl_LocalInvocationID.x; i < PAGE_TEXELS * PAGE_TEXELS; i += gl_WorkGroupSize.x) {
            press_words[page_word_index(stamp.slot, ivec2(0)) + i] = 0;
        }
    }
    for (uint number = gl_WorkGroupID.y; number < stamp.triangle_count; number += gl_NumWorkGroups.y) {
        press_triangle(stamp, number);
    }
}
