// Streets and terrain. They are seen at grazing angles, where even a little gloss would mirror the sky.
#include "snow.glsl"

void surface(SurfaceInput at, inout Surface s) {
    const float MIN_ROUGHNESS = 0.8;
    s.roughness = max(s.roughness, MIN_ROUGHNESS);
    apply_snow(at, s);
}
