// What every pass may know of the frame.
//
// A pass declares its images and buffers in PASS_SET, without numbers. The compiler numbers them, and
// Rust binds each by its name: that of the variable, or of the first member of a block that has none.
#ifndef FRAME_GLSL
#define FRAME_GLSL

// A stage has only 16 samplers on a Mac, so images that are only fetched are declared without one.
#extension GL_EXT_samplerless_texture_functions : require

#include "common/noise.glsl"
#include "common/view.glsl"

// shared with Rust
const uint PASS_SET = 2;

// Most workgroups have this many threads (workgroup.glsl).
const uint USUAL_GROUP_SIZE = 64;

// Passes with a thread for each pixel work in blocks this wide.
const uint BLOCK_WIDTH = 8;

// An axis of a dispatch may hold only 65,535 workgroups, so long ones come in rows.
const uint GROUPS_IN_ROW = 4096;

// How the low bits of a visibility word name an instance and a triangle.
struct IdLayout {
    uint bits; // depth has the rest of the word
    uint depth_mask; // that rest, in the word's high half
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

// The squares in which glsl/light/lamps.glsl finds its lists.
struct LampGrid {
    vec2 corner; // in the scene
    ivec2 size;
    vec3 mean_color; // of all lamps, at a luminance of 1
    float square_side; // in metres
    uint first_start; // the word that says where the first square's list starts
};

layout(set = PASS_SET) uniform FrameBlock {
    View camera;
    mat4 previous_clip_from_relative;
    IdLayout ids;
    ShapingInfo shaping;
    LampGrid lamps;
    vec3 world_from_relative; // an offset, to the positions that materials and patterns see
    float time;
    vec3 sun; // toward it, normalised; in `full` shading at night, toward the moon
    uint sample_index;
    uvec3 tree_roots; // of the hierarchies over the instances, or NONE
    uint parity; // 0 and 1 in turn, for passes that read what they wrote a frame ago
} frame;
// end of shared

bool is_in_picture(ivec2 pixel) { return all(lessThan(pixel, frame.camera.size)); }

ivec2 clamp_to_picture(ivec2 pixel) { return clamp(pixel, ivec2(0), frame.camera.size - 1); }

// The unit vector along the camera's ray through a pixel.
vec3 pixel_direction(ivec2 pixel) { return normalize(pixel_ray(frame.camera, pixel).direction); }

// Two numbers from 0 to 1 that are well spread over neighbouring pixels and over samples.
vec2 sampling_jitter(ivec2 pixel) {
    // The fractions of the golden and the silver ratio.
    const vec2 STEP_PER_SAMPLE = vec2(GOLDEN_FRACTION, 0.4142136);
    const uint SAMPLE_MASK = 1023;
    vec2 of_pixel = vec2(interleaved_gradient_noise(vec2(pixel)), dot(vec2(pixel), R2_STEPS));
    return fract(of_pixel + float(int(frame.sample_index & SAMPLE_MASK)) * STEP_PER_SAMPLE);
}

// From another view's relative positions to the camera's.
vec3 camera_relative(View view, vec3 position) {
    return position + (view.eye - frame.camera.eye) + (view.eye_remainder - frame.camera.eye_remainder);
}

#endif
