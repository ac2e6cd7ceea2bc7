// Queues one pixel of each square that wants a ray. Most want none, and their threads would stand idle.
#version 460
#include "common/queue_writer.glsl"
#include "passes/reflections/squares.glsl"

void main() {
    int count = reflection.square_side * reflection.square_side;
    ivec2 square = thread_pixel() + ivec2(0, reflection.first_row);
    // The pixels take turns, so anti-aliasing recovers some of the detail.
    int first_place = int(frame.sample_index & 0xFFu) % count;
    ivec2 pixel;
    bool wants_ray;
    int tried = 0;
    do {
        int place = first_place + tried++;
        pixel = pixel_in_square(square, place < count ? place : place - count);
        wants_ray = is_in_picture(pixel) && wants_reflection(mirrors[mirror_index(pixel)]);
    } while (!wants_ray && tried < count);
    enqueue_together(SENDER_QUEUE, wants_ray, uvec2(pixel), USUAL_GROUP_SIZE);
}
