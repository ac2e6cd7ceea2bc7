// A ledge is the edge of a higher surface on the way from a column to the next. A slat that is narrower than a cell
// may have no node, so this is how the gaps beside it are found.
#ifndef BLANKET_LEDGES_GLSL
#define BLANKET_LEDGES_GLSL

#include "passes/blanket/capture.glsl"

// Smoothing fills grooves that are shallower than this share of the depth.
const float MIN_BRIDGED_STEP = 0.5;

// Its word's high half has the nearness above the triangle's id, so that atomicMax keeps the nearest.
const uint LEDGE_NEARNESS_SHIFT = 24;
const float LEDGE_STEPS = 254.0;

uint ledge_index(Region region, ivec2 column, uint direction) {
    return captured_index(region, column, FIRST_LEDGE_WORD + direction);
}

// `reach` is a share of the way.
Word pack_ledge(float reach, Word id) {
    return Word(0, (uint(round((1.0 - reach) * LEDGE_STEPS)) + 1) << LEDGE_NEARNESS_SHIFT) | id;
}

float ledge_reach(Word word) { return 1.0 - float((word.y >> LEDGE_NEARNESS_SHIFT) - 1) / LEDGE_STEPS; }

#endif
