// Marks the pages of the sun's partial cascades in which the picture's surfaces lie.
#version 460
#include "common/workgroup.glsl"
#include "light/shadows.glsl"
#include "passes/blended/layers.glsl"
#include "passes/visibility/buffer.glsl"

layout(set = PASS_SET, r32ui) uniform writeonly restrict uimage2DArray made_marks;

// Near a cascade's edge, shading takes that one or the next by chance. So both are marked.
void mark(ivec2 pixel, Word word) {
    // Shading finds the point from its triangle, and not from its depth.
    const float SLACK_TEXELS = 8.0;
    if (word == NO_WORD) return;
    vec3 position = position_at(frame.camera, pixel, unpack_depth(word));
    uint index = SUN_MAP * MAX_CASCADES;
    uint end = index + depth_maps.cascade_counts[SUN_MAP];
    bool is_well_inside;
    do {
        Cascade cascade = depth_maps.cascades[index++];
        vec2 texel = texel_in(cascade, position);
        float to_edge = texels_to_edge(cascade, texel);
        ivec3 page = ivec3(ivec2(texel) >> PAGE_SIDE_BITS, cascade.layer);
        // All threads store the same value, so they need no atomic.
        if (to_edge > 0.0 && is_partial(page.z)) imageStore(made_marks, page, uvec4(1));
        is_well_inside = to_edge > sun_cascade_margin(1.0) + SLACK_TEXELS;
    } while (!is_well_inside && index < end);
}

void main() {
    ivec2 pixel = thread_pixel();
    if (!is_in_picture(pixel)) return;
    mark(pixel, load_visibility(pixel, OPAQUE_LAYER));
    for (uint layer = 0; HAS_BLENDING && layer <= EXACT_LAYERS; layer++) mark(pixel, load_blended(pixel, layer));
}
