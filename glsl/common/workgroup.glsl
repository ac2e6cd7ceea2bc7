// For compute shaders whose workgroup size is left to src/render/recording/groups.rs.
#ifndef WORKGROUP_GLSL
#define WORKGROUP_GLSL

#include "common/frame.glsl"

layout(local_size_x_id = 0) in;

#define GROUP_SIZE gl_WorkGroupSize.x
#define THREAD_IN_GROUP gl_LocalInvocationID.x

// In a dispatch of rows of workgroups.
uint group_index() { return gl_WorkGroupID.y * GROUPS_IN_ROW + gl_WorkGroupID.x; }

uint thread_index() { return group_index() * GROUP_SIZE + THREAD_IN_GROUP; }

// In a dispatch over the picture.
ivec2 thread_pixel() {
    uvec2 block_size = uvec2(BLOCK_WIDTH, GROUP_SIZE / BLOCK_WIDTH);
    uvec2 in_block = uvec2(THREAD_IN_GROUP % BLOCK_WIDTH, THREAD_IN_GROUP / BLOCK_WIDTH);
    return ivec2(gl_WorkGroupID.xy * block_size + in_block);
}

#endif
