// The images that carry linear light from shading to tone mapping.
//
// Their first layer holds radiance, and in alpha how much of the pixel the scene covers. Unlit materials
// must come out as they are, whatever the exposure. So where a world has any, a second layer holds their
// colour, and in alpha their share of the pixel. Both layers are premultiplied, and so blend and average alike.
#ifndef RADIANCE_GLSL
#define RADIANCE_GLSL

#include "common/specialization.glsl"

const int LIT_LAYER = 0;
const int UNLIT_LAYER = 1;
const bool HAS_UNLIT_LAYER = IS_FULL && HAS_UNLIT_MATERIALS;

struct Radiance {
    vec4 lit;
    vec4 unlit;
};

#endif
