// Leaves and needles. The sun shines through them, but not through the snow on them.
#include "snow.glsl"

void surface(SurfaceInput at, inout Surface s) {
    apply_snow(at, s);
    s.translucency = 0.35 * (1.0 - s.snow);
}
