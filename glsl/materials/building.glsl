// Walls and roofs: the glTF material as it is, under snow.
#include "snow.glsl"

void surface(SurfaceInput at, inout Surface s) {
    apply_snow(at, s);
}
