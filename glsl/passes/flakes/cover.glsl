// The image of falling flakes: how much of each pixel they hide. Its reader empties it again.
#ifndef FLAKE_COVER_GLSL
#define FLAKE_COVER_GLSL

#include "common/frame.glsl"

// It counts in steps of one over this, since integers add up to the same in any order.
const float FLAKE_COVER_SCALE = 4096.0;

layout(set = PASS_SET, r32ui) uniform restrict uimage2D flake_cover;

#endif
