// Moves the words of an attachment into a layer of the visibility buffer, where they are nearer.
#version 460
#define VISIBILITY_ACCESS
#include "common/workgroup.glsl"
#include "passes/visibility/buffer.glsl"

// shared with Rust
layout(push_constant) uniform MergeConstants {
    uint layer;
} merge;
// end of shared

layout(set = PASS_SET) uniform utexture2D drawn_words;

void main() {
    ivec2 pixel = thread_pixel();
    if (!is_in_picture(pixel)) return;
    Word word = texelFetch(drawn_words, pixel, 0).xy;
    if (word == NO_WORD) return;
    if (is_less(load_visibility(pixel, merge.layer), word)) visibility[pixel_index(pixel, merge.layer)] = word;
}
