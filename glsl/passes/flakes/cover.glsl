// The image of falling flakes: how much of each pixel they hide, and above that how much lamplight they give it.
// Its reader empties it again.
#ifndef FLAKE_COVER_GLSL
#define FLAKE_COVER_GLSL

#include "common/frame.glsl"

// It counts in steps of one over this, since integers add up to the same in any order.
const float FLAKE_COVER_SCALE = 1024.0;
const uint FLAKE_COVER_BITS = 16;
// Likewise, after exposure.
const float FLAKE_LIGHT_SCALE = 512.0;

layout(set = PASS_SET, r32ui) uniform restrict uimage2D flake_cover;

#endif
