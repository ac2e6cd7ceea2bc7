// Empties the visibility buffer, or the cascades that a round draws.
#version 460
#include "queues.glsl"
#include "target.glsl"

layout(local_size_x = 64) in;

// Each thread clears this many pixels, a workgroup apart.
const uint STRIDES = 8;

void main() {
    uint lane = gl_LocalInvocationID.x;
    if (TARGET == TARGET_CAMERA) {
        uint first = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 64 * STRIDES + lane;
        for (uint i = first; i < first + 64 * STRIDES; i += 64) {
            if (i < pixel_index(ivec2(0), BLENDED_LAYER + uint(HAS_BLENDING))) visibility[i] = 0ul;
        }
        return;
    }
    // Workgroups along z take the round's views in turn.
    uint views = this_round.views;
    for (uint skipped = 0; skipped < gl_WorkGroupID.z; skipped++) views &= views - 1;
    View view = view_at(uint(findLSB(views)));
    if (gl_GlobalInvocationID.x >= view.size.x || gl_WorkGroupID.y * STRIDES >= view.size.y) return;
    for (uint row = 0; row < STRIDES; row++) {
        ivec3 texel = ivec3(gl_GlobalInvocationID.x, gl_WorkGroupID.y * STRIDES + row, view.layer);
        if (TARGET == TARGET_SHELTER) imageStore(shelter_target, texel, uvec4(0));
        if (TARGET == TARGET_SUN) imageStore(sun_target, texel, uvec4(0));
    }
}
