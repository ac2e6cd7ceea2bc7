// The depth pyramid: the farthest depth in squares of 4, 8, 16, 32 and 64 pixels.
// Its levels stand side by side in one image, which has a layer for this frame and one for the last.
#ifndef PYRAMID_GLSL
#define PYRAMID_GLSL

#include "frame.glsl"

const int FINEST_SHIFT = 2, COARSEST_SHIFT = 6;

// The place of the square of `1 << shift` pixels with these coordinates.
ivec2 pyramid_texel(ivec2 square, int shift) {
    int coarsest_width = (frame.views[0].size.x + 63) >> COARSEST_SHIFT;
    return square + ivec2(coarsest_width * (32 - (128 >> shift)), 0);
}

#endif
