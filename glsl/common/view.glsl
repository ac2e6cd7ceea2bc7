// A point of view with its pixel grid: the camera, or one cascade of a depth map.
//
// Positions are "relative": in the world's axes, with the view's eye at zero. That keeps 32-bit floats
// precise near the eye, however large the city.
#ifndef VIEW_GLSL
#define VIEW_GLSL

#include "common/math.glsl"
#include "common/specialization.glsl"

// shared with Rust
struct View {
    mat4 clip_from_relative; // xy / w is in pixels; z / w is depth: 1 is nearest, and 0 is nothing
    vec3 eye;
    float pixel_size; // in metres, where w is 1
    vec3 eye_remainder; // what a float cannot hold of the eye
    float allowed_error; // the pixel size for choosing levels of detail; 0 draws full detail
    vec3 top_left; // of the picture: a direction in perspective, else a position
    float depth_at_eye;
    vec3 right; // a step of one pixel
    float depth_per_metre; // 0 in perspective, where depth is depth_at_eye / distance
    vec3 down;
    uint layer; // of a depth map's image
    vec3 forward;
    float impostor_pixel_size; // the same for choosing impostors; 0 draws none
    ivec2 size;
};
// end of shared

// `precise` forbids the compiler to add up the two parts of the eye first.
vec3 relative_to(View view, vec3 position) {
    precise vec3 relative = (position - view.eye) - view.eye_remainder;
    return relative;
}

// `position` is in pixels from the top left. Travelling `t` along the ray goes `t` metres forward.
Ray ray_through(View view, vec2 position) {
    vec3 point = view.top_left + view.right * position.x + view.down * position.y;
    return IS_ORTHOGRAPHIC ? Ray(point, view.forward) : Ray(vec3(0), point);
}

Ray pixel_ray(View view, ivec2 pixel) { return ray_through(view, vec2(pixel) + 0.5); }

// Above 0, and at most 1. Positive floats order as their bits do, and 0 wraps around to the largest word. Unlike a
// comparison of floats, this is false for NaN on every driver.
bool is_in_depth_range(float depth) { return floatBitsToUint(depth) - 1 < floatBitsToUint(1.0); }

float depth_at(View view, float distance_ahead) {
    if (IS_ORTHOGRAPHIC) return view.depth_at_eye + view.depth_per_metre * distance_ahead;
    return view.depth_at_eye / distance_ahead;
}

float distance_at(View view, float depth) {
    if (IS_ORTHOGRAPHIC) return (depth - view.depth_at_eye) / view.depth_per_metre;
    return view.depth_at_eye / depth;
}

// The point that a pixel shows at this depth. The sky, at depth 0, counts as very far away.
vec3 position_at(View view, ivec2 pixel, float depth) {
    const float SKY_DEPTH = 1e-9;
    return point_on(pixel_ray(view, pixel), distance_at(view, max(depth, SKY_DEPTH)));
}

// How many times larger than at w = 1 a pixel is, this far ahead.
float pixel_scale_at(float distance_ahead) { return IS_ORTHOGRAPHIC ? 1.0 : max(distance_ahead, 0.0); }

// In metres.
float pixel_size_at(View view, float distance_ahead) { return view.pixel_size * pixel_scale_at(distance_ahead); }

#endif
