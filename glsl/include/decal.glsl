// The polygon offset that lets a decal win over the face that it lies on (src/geometry/decals/).
#ifndef DECAL_GLSL
#define DECAL_GLSL

#include "frame.glsl"

// Each layer counts as lifted along its normal. Snapping vertices moves two faces by 1/256 pixel between them.
const float DECAL_PIXELS = 1.0 / 128.0;
// From close by, the rounding of positions is more than that. In metres, and at most in pixels:
const float DECAL_ROUNDING = 0.0005, MAX_DECAL_PIXELS = 0.25;
// Eight steps of a float, for the rounding of the depth itself.
const float DECAL_DEPTH_STEP = 1.0 / 1048576.0;
const float MIN_DECAL_FACING = 1e-4;

// `normal` is a unit vector, and `direction` is the pixel's ray, which advances one metre along the view.
float lift_decal(View view, float depth, uint layer, vec3 normal, vec3 direction) {
    if (TARGET != TARGET_CAMERA || layer == 0 || !(depth > 0.0 && depth <= 1.0)) return depth;
    float t = distance_at(view, depth);
    float pixel = view.pixel_size * spread_at(t);
    float lift = float(layer) * max(pixel * DECAL_PIXELS, min(DECAL_ROUNDING, pixel * MAX_DECAL_PIXELS));
    float nearer = lift / max(abs(dot(normal, direction)), MIN_DECAL_FACING);
    float lifted = depth_at(view, t - min(nearer, t / 2.0));
    return min(lifted * (1.0 + float(layer) * DECAL_DEPTH_STEP), 1.0);
}

#endif
