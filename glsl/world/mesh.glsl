// Unpacks the triangles and vertices of a mesh, which src/geometry/packed/body.rs has packed into triples.
#ifndef MESH_GLSL
#define MESH_GLSL

#include "world/tables.glsl"

// The part of a shape that says where its mesh is.
struct PackedMesh {
    uint first_triangle;
    uint first_vertex;
    uint first_flags;
    uint format;
};

PackedMesh mesh_of(ShapeRow shape) {
    return PackedMesh(shape.first_triangle, shape.first_vertex, shape.first_flags, shape.flags);
}

struct IndexedTriangle {
    uvec3 vertices;
    uint flags;
};

// A triple has a word for each corner: a vertex's index, and above it a part of the number of the triangle's flags.
// Where 16 bits are enough for that, it holds a pair of triangles.
IndexedTriangle load_triangle(PackedMesh mesh, uint number) {
    bool has_pairs = (mesh.format & MESH_HAS_PAIRS) != 0;
    uvec3 corners = geometry_triple(mesh.first_triangle + (number >> uint(has_pairs)));
    if (has_pairs) corners = corners >> 16 * (number & 1u) & 0xFFFFu;

    uint index_bits = mesh.format >> MESH_INDEX_BITS_SHIFT;
    uint flag_bits = min((has_pairs ? 16u : 32u) - index_bits, MAX_FLAG_BITS_OF_CORNER);
    uvec3 parts = corners >> index_bits;
    uint flags_number = parts.x | parts.y << flag_bits | parts.z << 2 * flag_bits;
    return IndexedTriangle(corners & (1u << index_bits) - 1, geometry_triple(mesh.first_flags + flags_number).x);
}

// A vertex takes from one to four triples: as many as its mesh has attributes for.
uint triples_of_vertex(PackedMesh mesh) { return mesh.format >> MESH_VERTEX_TRIPLES_SHIFT & 0xFFu; }

vec3 load_position(PackedMesh mesh, uint vertex) {
    return uintBitsToFloat(geometry_triple(mesh.first_vertex + vertex * triples_of_vertex(mesh)));
}

mat3 load_positions(PackedMesh mesh, uvec3 vertices) {
    return mat3(load_position(mesh, vertices.x), load_position(mesh, vertices.y), load_position(mesh, vertices.z));
}

struct Vertex {
    vec3 position;
    uint normal;
    vec2 uv0;
    uvec2 color; // 16 bits a channel
    uint tangent; // the lowest bit is set for a negative handedness
    vec2 uv1;
};

// Compilers drop the reads of attributes that a shader does not use.
Vertex load_vertex(PackedMesh mesh, uint index) {
    const uvec3 WHITE = uvec3(0xFFFFFFFFu, 0xFFFFFFFFu, 0);
    uint count = triples_of_vertex(mesh);
    uint first = mesh.first_vertex + index * count;
    uvec3 normal_and_uv0 = uvec3(0);
    uvec3 color_and_tangent = WHITE;
    if (count > 1) normal_and_uv0 = geometry_triple(first + 1);
    if (count > 2) color_and_tangent = geometry_triple(first + 2);

    Vertex vertex;
    vertex.position = load_position(mesh, index);
    vertex.normal = normal_and_uv0.x;
    vertex.uv0 = uintBitsToFloat(normal_and_uv0.yz);
    vertex.color = color_and_tangent.xy;
    vertex.tangent = color_and_tangent.z;
    vertex.uv1 = HAS_UV1 && count > 3 ? uintBitsToFloat(geometry_triple(first + 3).xy) : vertex.uv0;
    return vertex;
}

// Of triangles, of faces of a cap, or of clusters.
struct Run {
    uint first;
    uint count;
};

uint word_of(Run run) { return run.first << RUN_COUNT_BITS | run.count - 1; }

Run run_in(uint word) { return Run(word >> RUN_COUNT_BITS, (word & (1u << RUN_COUNT_BITS) - 1) + 1); }

uint kind_of(ClusterRow cluster) { return cluster.kind_and_run >> CLUSTER_KIND_SHIFT; }

uint run_of(ClusterRow cluster) { return cluster.kind_and_run & CLUSTER_HAS_DECALS - 1; }

bool has_decals(ClusterRow cluster) { return (cluster.kind_and_run & CLUSTER_HAS_DECALS) != 0; }

float error_of(ClusterRow cluster) { return uintBitsToFloat(cluster.errors & 0xFFFF0000u); }

float parent_error_of(ClusterRow cluster) { return uintBitsToFloat(cluster.errors << 16); }

#endif
