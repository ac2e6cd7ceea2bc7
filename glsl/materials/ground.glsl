// Streets and terrain. They are seen at grazing angles, where even a little gloss would mirror the sky.
#include "snow.glsl"

void surface(SurfaceInput at, inout Surface s) {
    s.roughness = max(s.roughness, 0.8);
    apply_snow(at, s);
}
