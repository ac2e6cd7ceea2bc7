// Builds the whole depth pyramid in one dispatch. A workgroup reduces one square of the coarsest level.
#version 460
#include "passes/visibility/buffer.glsl"
#include "passes/visibility/pyramid.glsl"

layout(local_size_x = PYRAMID_SQUARES, local_size_y = PYRAMID_SQUARES) in;
layout(set = PASS_SET, r32f) uniform writeonly restrict image2DArray pyramid;

shared float farthest_of_thread[PYRAMID_SQUARES][PYRAMID_SQUARES];

float farthest_in_finest_square(ivec2 square) {
    const int SIDE = 1 << PYRAMID_FINEST;
    float farthest = 1.0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        ivec2 pixel = square * SIDE + ivec2(i & SIDE - 1, i >> PYRAMID_FINEST);
        farthest = min(farthest, load_depth(min(pixel, frame.camera.size - 1)));
    }
    return farthest;
}

void main() {
    ivec2 square = ivec2(gl_GlobalInvocationID.xy);
    ivec2 thread = ivec2(gl_LocalInvocationID.xy);
    float farthest = farthest_in_finest_square(square);
    for (int halvings = 0; halvings <= PYRAMID_COARSEST - PYRAMID_FINEST; halvings++) {
        // Every thread whose place is a multiple of `span` holds one square of this level.
        int span = 1 << halvings;
        if (((thread.x | thread.y) & span - 1) == 0) {
            if (halvings > 0) {
                ivec2 next = thread + span / 2;
                farthest = min(farthest, farthest_of_thread[thread.y][next.x]);
                farthest = min(farthest, farthest_of_thread[next.y][thread.x]);
                farthest = min(farthest, farthest_of_thread[next.y][next.x]);
            }
            farthest_of_thread[thread.y][thread.x] = farthest;
            ivec2 texel = pyramid_texel(square >> halvings, PYRAMID_FINEST + halvings);
            imageStore(pyramid, ivec3(texel, frame.parity), vec4(farthest));
        }
        barrier();
    }
}
