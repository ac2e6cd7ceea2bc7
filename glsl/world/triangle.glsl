// Fetches a triangle of a mesh and places it, in the same way for every pass.
#ifndef TRIANGLE_GLSL
#define TRIANGLE_GLSL

#include "snow/slope.glsl"
#include "world/instance.glsl"
#include "world/material.glsl"
#include "world/mesh.glsl"

struct Triangle {
    mat3 corners; // a relative position in each column
    uint flags;
    Vertex vertices[3];
};

// Mixes a field of three vertices by barycentric weights.
#define INTERPOLATE(vertices, field, weights) \
    (vertices[0].field * weights.x + vertices[1].field * weights.y + vertices[2].field * weights.z)

uint material_of(Triangle triangle) { return triangle.flags & TRIANGLE_MATERIAL_MASK; }

bool is_backdrop(uint triangle_flags) { return HAS_BACKDROPS && (triangle_flags & TRIANGLE_BACKDROP) != 0; }

// The material's share of the snow. None falls on a backdrop.
float snow_amount(uint triangle_flags) {
    return is_backdrop(triangle_flags) ? 0.0 : load_material(triangle_flags & TRIANGLE_MATERIAL_MASK).snow;
}

// It is not placed: its corners are those of the mesh.
Triangle load_vertices(PackedMesh mesh, IndexedTriangle indexed) {
    Triangle triangle;
    triangle.flags = indexed.flags;
    triangle.vertices[0] = load_vertex(mesh, indexed.vertices.x);
    triangle.vertices[1] = load_vertex(mesh, indexed.vertices.y);
    triangle.vertices[2] = load_vertex(mesh, indexed.vertices.z);
    triangle.corners = mat3(triangle.vertices[0].position, triangle.vertices[1].position,
                            triangle.vertices[2].position);
    return triangle;
}

vec3 place_vertex(Instance instance, ShapeRow shape, uint vertex, vec3 in_mesh, uint triangle_flags) {
    vec3 position = place_point(instance, in_mesh);
    if (SNOW_MODEL != SNOW_SLOPE) return position;
    return position + slope_offset(instance, shape, vertex) * snow_amount(triangle_flags);
}

// `number` counts from the shape's first triangle.
Triangle fetch_triangle(Instance instance, ShapeRow shape, uint number) {
    IndexedTriangle indexed = load_triangle(mesh_of(shape), number);
    Triangle triangle = load_vertices(mesh_of(shape), indexed);
    triangle.corners[0] = place_vertex(instance, shape, indexed.vertices.x, triangle.corners[0], indexed.flags);
    triangle.corners[1] = place_vertex(instance, shape, indexed.vertices.y, triangle.corners[1], indexed.flags);
    triangle.corners[2] = place_vertex(instance, shape, indexed.vertices.z, triangle.corners[2], indexed.flags);
    return triangle;
}

vec4 vertex_color(Vertex vertex) { return vec4(unpackUnorm2x16(vertex.color.x), unpackUnorm2x16(vertex.color.y)); }

vec4 interpolate_color(Triangle triangle, vec3 weights) {
    if (!HAS_VERTEX_COLORS) return vec4(1);
    return vertex_color(triangle.vertices[0]) * weights.x + vertex_color(triangle.vertices[1]) * weights.y
         + vertex_color(triangle.vertices[2]) * weights.z;
}

// A point of a triangle, and how it moves from one pixel to the next.
struct Barycentrics {
    vec3 weights;
    vec3 per_x;
    vec3 per_y;
};

UvSets interpolate_uvs(Triangle triangle, Barycentrics at) {
    UvSets sets;
    sets.set0.uv = INTERPOLATE(triangle.vertices, uv0, at.weights);
    sets.set0.per_x = INTERPOLATE(triangle.vertices, uv0, at.per_x);
    sets.set0.per_y = INTERPOLATE(triangle.vertices, uv0, at.per_y);
    sets.set1.uv = INTERPOLATE(triangle.vertices, uv1, at.weights);
    sets.set1.per_x = INTERPOLATE(triangle.vertices, uv1, at.per_x);
    sets.set1.per_y = INTERPOLATE(triangle.vertices, uv1, at.per_y);
    return sets;
}

// glTF's base colour: the material's factor, times the vertices' colour, times its texture.
vec4 base_color_at(Triangle triangle, Barycentrics at) {
    uint material = material_of(triangle);
    vec4 color = load_material(material).base_color * interpolate_color(triangle, at.weights);
    if (HAS_COLOR_MAPS) color *= sample_map(material, COLOR_MAP, interpolate_uvs(triangle, at));
    return color;
}

#endif
