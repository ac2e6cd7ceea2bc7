// Leaves and needles. The sun shines through them, but not through the snow on them.
#include "snow.glsl"

void surface(SurfaceInput at, inout Surface s) {
    const float LEAF_TRANSLUCENCY = 0.35;
    apply_snow(at, s);
    s.translucency = LEAF_TRANSLUCENCY * (1.0 - s.snow);
}
