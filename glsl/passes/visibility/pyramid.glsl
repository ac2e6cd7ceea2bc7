// The depth pyramid: the farthest depth in squares of 4, 8, 16, 32 and 64 pixels.
// Its levels stand side by side in one image, which has a layer for this frame and one for the last.
#ifndef PYRAMID_GLSL
#define PYRAMID_GLSL

#include "common/frame.glsl"

// shared with Rust
// A level is named by the logarithm of its squares' side.
const int PYRAMID_FINEST = 2;
const int PYRAMID_COARSEST = 6;
// The finest level has this many squares along the side of one of the coarsest.
const int PYRAMID_SQUARES = 1 << (PYRAMID_COARSEST - PYRAMID_FINEST);
// end of shared

ivec2 pyramid_texel(ivec2 square, int level) {
    int coarsest_width = (frame.camera.size.x + (1 << PYRAMID_COARSEST) - 1) >> PYRAMID_COARSEST;
    // The finer levels lie to the left, and their widths are a geometric series.
    int finer_widths = 2 * (PYRAMID_SQUARES - (1 << (PYRAMID_COARSEST - level)));
    return square + ivec2(coarsest_width * finer_widths, 0);
}

#endif
