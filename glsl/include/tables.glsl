// The scene's read-only tables, as rows of four words (src/render/tables/).
#ifndef TABLES_GLSL
#define TABLES_GLSL

#include "frame.glsl"
#include "maths.glsl"

// GPUs read storage buffers fastest. lavapipe reads those a lane at a time, but texels eight at once.
#define DECLARE_TABLE(name, number) \
    layout(set = 1, binding = 2 * number) readonly restrict buffer name##_block { uvec4 name##_rows[]; }; \
    layout(set = 1, binding = 2 * number + 1) uniform usamplerBuffer name##_texels; \
    uvec4 name##_row(uint index) { \
        if (IS_SOFTWARE) return texelFetch(name##_texels, int(index)); \
        return name##_rows[index]; \
    }

DECLARE_TABLE(cell, 0)
DECLARE_TABLE(instance, 1)
DECLARE_TABLE(instance_number, 2)
DECLARE_TABLE(shape, 3)
DECLARE_TABLE(level, 4)
DECLARE_TABLE(cluster, 5)
DECLARE_TABLE(triangle, 6)
DECLARE_TABLE(vertex, 7)
DECLARE_TABLE(cap_vertex, 8)
DECLARE_TABLE(weld, 9)
DECLARE_TABLE(impostor, 10)
DECLARE_TABLE(material, 11)

const uint NOTHING = 0xFFFFFFFFu;
const uint CELL_INSTANCES = 64, CLUSTER_TRIANGLES = 64;

const uint SURFACE_MATERIAL = 0xFFFFFFu, SURFACE_FLAT = 1u << 24, SURFACE_DOUBLE_SIDED = 1u << 25,
           SURFACE_HAS_UV1 = 1u << 26, SURFACE_HAS_TANGENTS = 1u << 27, SURFACE_BACKDROP = 1u << 29;
const uint SURFACE_DECAL_SHIFT = 30, INSTANCE_DECAL_SHIFT = 28;

uint word_of(uvec4 row, uint index) {
    uvec2 pair = (index & 2u) == 0 ? row.xy : row.zw;
    return (index & 1u) == 0 ? pair.x : pair.y;
}

struct Box {
    vec3 center;
    vec3 half_size;
};

struct Instance {
    mat3 basis;
    vec3 position; // relative to the eye
    uint shape; // NOTHING in a free slot
    uint decal_layer;
};

vec3 relative_to(View view, vec3 position) {
    precise vec3 relative = (position - view.eye) - view.eye_remainder;
    return relative;
}

Instance load_instance(View view, uint slot) {
    uvec4 place = instance_row(3 * slot), low = instance_row(3 * slot + 1), high = instance_row(3 * slot + 2);
    // The ninth number of the basis is spread over the lowest four bits of the other eight.
    uvec4 nibbles = ((low & 15u) | (high & 15u) << 16) << uvec4(0, 4, 8, 12);
    float ninth = uintBitsToFloat(nibbles.x | nibbles.y | nibbles.z | nibbles.w);
    vec4 a = uintBitsToFloat(low & ~15u), b = uintBitsToFloat(high & ~15u);
    uint shape = place.w == NOTHING ? NOTHING : place.w & (1u << INSTANCE_DECAL_SHIFT) - 1;
    return Instance(mat3(a.xyz, a.w, b.xy, b.zw, ninth), relative_to(view, uintBitsToFloat(place.xyz)), shape,
                    place.w >> INSTANCE_DECAL_SHIFT);
}

// `precise`, so that every pass finds the same vertex, and shared edges stay shared.
vec3 place_point(Instance it, vec3 p) {
    precise vec3 placed = fma(it.basis[0], p.xxx, fma(it.basis[1], p.yyy, fma(it.basis[2], p.zzz, it.position)));
    return placed;
}

Box place_box(Instance it, Box box) {
    mat3 reach = mat3(abs(it.basis[0]), abs(it.basis[1]), abs(it.basis[2]));
    return Box(place_point(it, box.center), reach * box.half_size);
}

bool is_mirrored(Instance it) { return dot(it.basis[0], cross(it.basis[1], it.basis[2])) < 0.0; }

vec3 axis_scales(Instance it) { return vec3(length(it.basis[0]), length(it.basis[1]), length(it.basis[2])); }

// The inverse transpose, up to a positive factor.
mat3 normal_matrix(Instance it) {
    mat3 m = it.basis;
    return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * (is_mirrored(it) ? -1.0 : 1.0);
}

vec3 place_normal(Instance it, uint packed) {
    return unit_or(normal_matrix(it) * unpack_direction(packed), vec3(0, 1, 0));
}

// A mesh, with the snow cap for one way of standing.
struct Shape {
    Box box;
    uint first_impostor_texel; // or NOTHING
    float lod_radius; // holds all of its clusters' spheres
    uint first_triangle;
    uint triangle_count; // the cap's triangles are numbered from here
    uint first_cap_triangle;
    uint first_impostor_triangle;
    bool hides_back_faces; // and stands upright
    uint first_level;
    uint level_count;
    uint first_cap_cluster;
    uint cap_cluster_count;
};

Shape load_shape(uint index) {
    uvec4 a = shape_row(4 * index), b = shape_row(4 * index + 1);
    uvec4 c = shape_row(4 * index + 2), d = shape_row(4 * index + 3);
    Box box = Box(uintBitsToFloat(a.xyz), uintBitsToFloat(b.xyz));
    return Shape(box, a.w, uintBitsToFloat(b.w), c.x, c.y, c.z, c.w >> 1, (c.w & 1u) != 0, d.x, d.y, d.z, d.w);
}

// Three vertices and a surface word; for a cap, three cap vertices and their source.
uvec4 load_triangle(Shape shape, uint number, bool is_cap) {
    return triangle_row(number + (is_cap ? shape.first_cap_triangle - shape.triangle_count : shape.first_triangle));
}

struct Cluster {
    Box box;
    uint first_triangle;
    uint triangle_count;
    uint kind;
    vec4 sphere;
    vec4 parent_sphere;
    float error;
    float parent_error;
    float width;
};

Cluster load_cluster(uint index) {
    uvec4 a = cluster_row(5 * index), b = cluster_row(5 * index + 1);
    vec4 sphere = uintBitsToFloat(cluster_row(5 * index + 2)), parent = uintBitsToFloat(cluster_row(5 * index + 3));
    vec4 e = uintBitsToFloat(cluster_row(5 * index + 4));
    Box box = Box(uintBitsToFloat(a.xyz), uintBitsToFloat(b.xyz));
    return Cluster(box, a.w, b.w & 255u, b.w >> 8 & 255u, sphere, parent, e.x, e.y, e.z);
}

struct Vertex {
    vec3 position;
    uint normal;
    vec2 uv0;
    vec4 color;
    vec2 uv1;
    uint tangent;
    uint weld;
};

Vertex load_vertex(uint index) {
    uvec4 a = vertex_row(3 * index), b = vertex_row(3 * index + 1), c = vertex_row(3 * index + 2);
    vec4 color = HAS_VERTEX_COLORS ? vec4(unpackUnorm2x16(b.z), unpackUnorm2x16(b.w)) : vec4(1);
    vec2 uv0 = uintBitsToFloat(b.xy);
    return Vertex(uintBitsToFloat(a.xyz), a.w, uv0, color, HAS_UV1 ? uintBitsToFloat(c.xy) : uv0, c.z, c.w);
}

#endif
