// The polygon offset that lets a decal win over the face that it lies on (src/geometry/decals).
// Each decal layer counts as lifted a little along its normal.
#ifndef DECAL_GLSL
#define DECAL_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "common/view.glsl"

// What all fragments of one face share, so that none of them needs a division.
struct DecalOffset {
    float per_metre; // by this its depth grows for each metre that a layer is thick; in perspective, as a share
    float rounding_share;
};

// `plane` is a unit normal, and how far from the eye the face lies along that.
DecalOffset decal_offset(View view, uint layer, vec4 plane) {
    // Eight steps of a float, for the rounding of the depth itself.
    const float DEPTH_SHARE_PER_LAYER = 1.0 / 1048576.0;
    const float MIN_FACING = 1e-4;
    const float MIN_DISTANCE = 1e-9;
    float of_one_layer = IS_ORTHOGRAPHIC ? -view.depth_per_metre / max(abs(dot(plane.xyz, view.forward)), MIN_FACING)
                                         : 1.0 / max(abs(plane.w), MIN_DISTANCE);
    return DecalOffset(float(layer) * of_one_layer, float(layer) * DEPTH_SHARE_PER_LAYER);
}

// The depth with which a fragment of the face is drawn.
float lift_decal(View view, float depth, DecalOffset offset) {
    // Snapping vertices moves two faces by 1/256 pixel between them.
    const float MIN_PIXELS = 1.0 / 128.0;
    // From close by, the rounding of positions is more than that.
    const float ROUNDING_METRES = 0.0005;
    const float MAX_PIXELS = 0.25;
    if (!HAS_DECALS || IS_DEPTH_MAP) return depth;
    // Most faces are no decal, and the rest of this is a third of a fragment's work.
    [[dont_flatten]] if (offset.rounding_share == 0.0) return depth;
    // In perspective these lengths are times the depth, which makes the size of a pixel the same everywhere.
    float pixel = view.pixel_size * (IS_ORTHOGRAPHIC ? 1.0 : view.depth_at_eye);
    float rounding = ROUNDING_METRES * (IS_ORTHOGRAPHIC ? 1.0 : depth);
    float thickness = clamp(rounding, pixel * MIN_PIXELS, pixel * MAX_PIXELS);

    float halfway_to_eye = IS_ORTHOGRAPHIC ? max(view.depth_at_eye - depth, 0.0) / 2.0 : depth;
    float lifted = (depth + min(offset.per_metre * thickness, halfway_to_eye)) * (1.0 + offset.rounding_share);
    return mix(depth, min(lifted, 1.0), is_in_depth_range(depth));
}

#endif
