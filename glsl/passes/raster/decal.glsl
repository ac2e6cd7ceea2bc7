// The polygon offset that lets a decal win over the face that it lies on (src/geometry/decals).
// Each decal layer counts as lifted a little along its normal.
#ifndef DECAL_GLSL
#define DECAL_GLSL

#include "common/view.glsl"

// In metres, for one layer.
float decal_lift(float pixel_size) {
    // Snapping vertices moves two faces by 1/256 pixel between them.
    const float MIN_PIXELS = 1.0 / 128.0;
    // From close by, the rounding of positions is more than that.
    const float ROUNDING_METRES = 0.0005;
    const float MAX_PIXELS = 0.25;
    return clamp(ROUNDING_METRES, pixel_size * MIN_PIXELS, pixel_size * MAX_PIXELS);
}

// The depth with which a fragment of this layer is drawn. `normal` is a unit vector.
float lift_decal(View view, ivec2 pixel, float depth, uint layer, vec3 normal) {
    // Eight steps of a float, for the rounding of the depth itself.
    const float DEPTH_SHARE_PER_LAYER = 1.0 / 1048576.0;
    const float MIN_FACING = 1e-4;
    if (!HAS_DECALS || IS_DEPTH_MAP || layer == 0 || !is_in_depth_range(depth)) return depth;
    float t = distance_at(view, depth);
    float facing = max(abs(dot(normal, pixel_ray(view, pixel).direction)), MIN_FACING);
    float nearer = float(layer) * decal_lift(pixel_size_at(view, t)) / facing;
    float lifted = depth_at(view, t - min(nearer, t / 2.0));
    return min(lifted * (1.0 + float(layer) * DEPTH_SHARE_PER_LAYER), 1.0);
}

#endif
