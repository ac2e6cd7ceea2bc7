// Builds the whole depth pyramid in one pass. A workgroup reduces a square of 64 pixels.
#version 460
#include "pyramid.glsl"
#include "visibility.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(set = 2, binding = 9, r32f) uniform writeonly restrict image2DArray pyramid_target;

shared float farthest_of[16][16];

void main() {
    ivec2 square = ivec2(gl_GlobalInvocationID.xy), lane = ivec2(gl_LocalInvocationID.xy);
    float farthest = 1.0;
    for (int i = 0; i < 16; i++) {
        farthest = min(farthest, load_depth(min(square * 4 + ivec2(i & 3, i >> 2), frame.views[0].size - 1)));
    }
    for (int shift = FINEST_SHIFT; shift <= COARSEST_SHIFT; shift++) {
        // Every lane whose place is a multiple of `span` holds one square of this level.
        int level = shift - FINEST_SHIFT, span = 1 << level;
        if (((lane.x | lane.y) & span - 1) == 0) {
            if (level > 0) {
                ivec2 next = lane + span / 2;
                farthest = min(farthest, farthest_of[lane.y][next.x]);
                farthest = min(farthest, min(farthest_of[next.y][lane.x], farthest_of[next.y][next.x]));
            }
            farthest_of[lane.y][lane.x] = farthest;
            imageStore(pyramid_target, ivec3(pyramid_texel(square >> level, shift), frame.parity), vec4(farthest));
        }
        barrier();
    }
}
