// The pixels of a small square share one ray. A queue lists the pixels that send those.
#ifndef REFLECTION_SQUARES_GLSL
#define REFLECTION_SQUARES_GLSL

#include "common/queues.glsl"
#include "passes/reflections/mirror.glsl"

// shared with Rust
layout(push_constant) uniform ReflectionConstants {
    int square_side; // in pixels
    int ray_steps;
    int first_row; // of the squares in this band of the picture
    uint queue_head;
} reflection;
// end of shared

const uint SENDER_QUEUE = 0;

uint first_queue_head() { return reflection.queue_head; }

// Counted along its rows.
ivec2 pixel_in_square(ivec2 square, int place) {
    return square * reflection.square_side + cell_in_rows(place, reflection.square_side);
}

#endif
