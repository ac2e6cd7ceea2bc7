// Empties the cascades that are about to be drawn. Workgroups along z take one each.
#version 460
#include "passes/raster/views.glsl"

// shared with Rust
// A workgroup clears this many texels, with a thread for each column.
const uint CASCADE_CLEAR_WIDTH = 64;
const uint CASCADE_CLEAR_HEIGHT = 8;
// end of shared

layout(local_size_x = CASCADE_CLEAR_WIDTH) in;
layout(set = PASS_SET, r32ui) uniform writeonly restrict uimage2DArray depth_map;

void main() {
    View view = cascade_views[gl_WorkGroupID.z];
    uvec2 first = uvec2(gl_GlobalInvocationID.x, gl_WorkGroupID.y * CASCADE_CLEAR_HEIGHT);
    if (any(greaterThanEqual(first, uvec2(view.size)))) return;
    for (uint row = 0; row < CASCADE_CLEAR_HEIGHT; row++) {
        imageStore(depth_map, ivec3(first.x, first.y + row, view.layer), uvec4(0));
    }
}
