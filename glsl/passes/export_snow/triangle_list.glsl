// The list of triangles that a chunk exports. The frame's eye is at the chunk's corner.
#ifndef EXPORT_TRIANGLE_LIST_GLSL
#define EXPORT_TRIANGLE_LIST_GLSL

#include "common/frame.glsl"
#include "passes/export_snow/exported.glsl"

// shared with Rust
layout(set = PASS_SET) uniform ChunkBlock {
    ivec2 first_tile;
    ivec2 node_counts;
    vec2 size; // in metres
    uint capacity; // of the list
    float detail; // in metres
} chunk;
// end of shared

// The count goes on past the capacity. The CPU sees that, and asks again with a longer list.
layout(set = PASS_SET) restrict buffer ExportedCount { uint exported_count; };
layout(set = PASS_SET) writeonly restrict buffer ExportedVertices { ExportedVertex exported_vertices[]; };

void export_triangle(ExportedVertex a, ExportedVertex b, ExportedVertex c) {
    uint index = atomicAdd(exported_count, 1);
    if (index >= chunk.capacity) return;
    exported_vertices[3 * index] = a;
    exported_vertices[3 * index + 1] = b;
    exported_vertices[3 * index + 2] = c;
}

#endif
