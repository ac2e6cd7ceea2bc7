// Writes the rows of a table that changed since the last frame. A thread takes one quad.
#version 460
#include "common/workgroup.glsl"

// shared with Rust
layout(push_constant) uniform ScatterConstants {
    uint quad_count;
    uint quads_per_row;
} scatter;
// end of shared

// It runs outside any frame, so it has no set but its own.
layout(set = 0) readonly restrict buffer RowIndices { uint row_indices[]; };
layout(set = 0) readonly restrict buffer NewQuads { uvec4 new_quads[]; };
layout(set = 0) writeonly restrict buffer TableQuads { uvec4 table_quads[]; };

void main() {
    uint quad = thread_index();
    if (quad >= scatter.quad_count) return;
    uint row = row_indices[quad / scatter.quads_per_row];
    table_quads[row * scatter.quads_per_row + quad % scatter.quads_per_row] = new_quads[quad];
}
