// What every pass may know of the frame.
//
// A pass declares its images and buffers in PASS_SET, without numbers. The compiler numbers them, and
// Rust binds each by its name: that of the variable, or of the first member of a block that has none.
#ifndef FRAME_GLSL
#define FRAME_GLSL

#include "common/view.glsl"

// shared with Rust
const uint PASS_SET = 2;

// Passes with a thread for each pixel work in blocks this wide.
const uint BLOCK_WIDTH = 8;

// An axis of a dispatch may hold only 65,535 workgroups, so long ones come in rows.
const uint GROUPS_IN_ROW = 4096;

// How the low bits of a visibility word name an instance and a triangle.
struct IdLayout {
    uint bits; // depth has the rest of the word
    uint narrow_bits; // these number the triangles of most instances
    uint wide_bits; // and these those of the first `wide_slots` instances, whose meshes are large
    uint wide_slots;
};

// What glsl/snow/shaping needs beside its buffers. Lengths are in metres.
struct ShapingInfo {
    vec2 corner; // of the tree's root, in the scene
    float side;
    uint root;
    vec2 time; // in seconds, as the sum of two floats
    float highest; // no zone or track shapes a higher surface
    float fallen; // the snow that has filled pressed marks so far
};

layout(set = PASS_SET) uniform FrameBlock {
    View camera;
    mat4 previous_clip_from_relative;
    IdLayout ids;
    ShapingInfo shaping;
    vec3 world_from_relative; // an offset, to the positions that materials and patterns see
    float time;
    vec3 sun; // toward it, normalised
    uint sample_index;
    uint parity; // 0 and 1 in turn, for passes that read what they wrote a frame ago
} frame;
// end of shared

bool is_in_picture(ivec2 pixel) { return all(lessThan(pixel, frame.camera.size)); }

ivec2 clamp_to_picture(ivec2 pixel) { return clamp(pixel, ivec2(0), frame.camera.size - 1); }

// From another view's relative positions to the camera's.
vec3 camera_relative(View view, vec3 position) {
    return position + (view.eye - frame.camera.eye) + (view.eye_remainder - frame.camera.eye_remainder);
}

#endif
