// Projects a box into a view.
#ifndef FOOTPRINT_GLSL
#define FOOTPRINT_GLSL

#include "common/math.glsl"

struct Footprint {
    bool is_in_view;
    bool is_bounded; // false if the box reaches behind the eye; the rest is then meaningless
    ivec2 first; // the pixels whose centres it may cover
    ivec2 last;
    float nearest_depth;
};

// How far a box reaches past the planes through the eye and this column and row of pixels.
// `axes` are its three half sides in clip space.
vec2 reach_past(mat3x4 axes, vec2 pixel) {
    return abs(axes[0].xy - pixel * axes[0].w) + abs(axes[1].xy - pixel * axes[1].w)
         + abs(axes[2].xy - pixel * axes[2].w);
}

Footprint project_box(mat4 clip_from_relative, Box box, ivec2 size) {
    // Of a pixel: vertices are snapped.
    const float SNAPPING_MARGIN = 0.02;
    const float MIN_DISTANCE_SHARE = 1e-4;
    vec4 center = clip_from_relative * vec4(box.center, 1);
    mat3x4 axes = mat3x4(clip_from_relative[0] * box.half_size.x, clip_from_relative[1] * box.half_size.y,
                         clip_from_relative[2] * box.half_size.z);
    vec4 reach = abs(axes[0]) + abs(axes[1]) + abs(axes[2]);
    float nearest_w = center.w - reach.w;
    float per_nearest_w = 1.0 / nearest_w;

    // No corner is further from the middle than its reach would be at the nearest corner's distance.
    vec2 middle = center.xy / center.w;
    vec2 radius = reach_past(axes, middle) * per_nearest_w + SNAPPING_MARGIN;
    Footprint footprint;
    footprint.is_bounded = nearest_w > MIN_DISTANCE_SHARE * reach.w;
    footprint.first = ivec2(ceil(clamp(middle - radius - 0.5, vec2(0), vec2(size))));
    footprint.last = ivec2(floor(clamp(middle + radius - 0.5, vec2(-1), vec2(size - 1))));
    footprint.nearest_depth = (center.z + reach.z) * per_nearest_w;

    bool passes_top_left = all(greaterThanEqual(center.xyw + reach.xyw, vec3(0)));
    bool passes_bottom_right = all(lessThanEqual(center.xy - vec2(size) * center.w, reach_past(axes, vec2(size))));
    bool covers_a_pixel = !footprint.is_bounded || all(lessThanEqual(footprint.first, footprint.last));
    footprint.is_in_view = passes_top_left && passes_bottom_right && covers_a_pixel;
    return footprint;
}

#endif
