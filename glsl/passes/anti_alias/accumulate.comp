// Adds one sample of a still to the mean of those before. Workgroups along z take a layer each.
// In 16 bits, the later samples would be smaller than the mean's rounding.
#version 460
#include "common/workgroup.glsl"

layout(set = PASS_SET) uniform texture2DArray shaded;
layout(set = PASS_SET, rgba32f) uniform restrict image2DArray mean;

void main() {
    ivec3 texel = ivec3(thread_pixel(), gl_WorkGroupID.z);
    if (!is_in_picture(texel.xy)) return;
    vec4 color = texelFetch(shaded, texel, 0);
    if (frame.sample_index > 0) {
        vec4 so_far = imageLoad(mean, texel);
        color = so_far + (color - so_far) / float(frame.sample_index + 1);
    }
    imageStore(mean, texel, color);
}
