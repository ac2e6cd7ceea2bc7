// The views that one round of the rasteriser draws: the camera, several cascades of a depth map, or several
// regions of the blanket.
#ifndef RASTER_VIEWS_GLSL
#define RASTER_VIEWS_GLSL

#include "common/frame.glsl"

// shared with Rust
const uint VIEW_INDEX_BITS = 6;
const uint MAX_VIEWS = 1 << VIEW_INDEX_BITS;

layout(set = PASS_SET) uniform CascadeViewBlock {
    View cascade_views[MAX_VIEWS];
};
// end of shared

View view_at(uint index) {
    if (IS_DEPTH_MAP) return cascade_views[index];
    return frame.camera;
}

#endif
