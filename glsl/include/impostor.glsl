// Looks up what a ray hits in a baked impostor (src/geometry/impostor.rs).
#ifndef IMPOSTOR_GLSL
#define IMPOSTOR_GLSL

#include "snow_block.glsl"
#include "tables.glsl"

const int IMPOSTOR_SIDE = 32, IMPOSTOR_SLOPES = 9;
// An instance may be an impostor up to this size, where a texel is about a pixel.
const float IMPOSTOR_PIXELS = 24.0;
// An impostor gets a thread for each of this many pixels.
const int IMPOSTOR_THREAD_PIXELS = IS_SOFTWARE ? 32 : 12;

// Whether an instance whose longest side is `size` is small enough, where pixels have spread so much.
bool suits_impostor(View view, float size, float spread) {
    float pixel = view.allowed_error * spread;
    // Impostors do not show how the slope model moves vertices.
    return is_on(IMPOSTORS) && size <= IMPOSTOR_PIXELS * pixel && (SNOW_MODEL != SNOW_SLOPE || snow.reach.x <= pixel);
}

bool is_impostor(View view, Instance instance, Shape shape) {
    vec3 scales = axis_scales(instance);
    float size = 2.0 * largest_of(scales * shape.box.half_size);
    // Rays cannot be taken into the space of a flattened instance.
    if (abs(determinant(instance.basis)) <= 1e-3 * scales.x * scales.y * scales.z) return false;
    float spread = spread_at(dot(view.forward, place_point(instance, shape.box.center)));
    return shape.first_impostor_texel != NOTHING && suits_impostor(view, size, spread);
}

// The baked view nearest to a direction.
struct ImpostorView {
    uint first_texel;
    vec3 depth_axis;
    vec3 x_axis; // to texels from the middle
    vec3 y_axis;
};

// `dither` moves the choice by up to half a step. Over many instances the error then averages out.
ImpostorView impostor_view(Shape shape, vec3 direction, vec2 dither) {
    vec3 size = abs(direction);
    int major = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    vec3 axis = vec3(equal(ivec3(major), ivec3(0, 1, 2))), u = axis.zxy, v = axis.yzx;
    float ahead = dot(direction, axis), steps = float(IMPOSTOR_SLOPES - 1);
    vec2 slope = vec2(dot(direction, u), dot(direction, v)) / abs(ahead);
    vec2 index = clamp(floor((slope + 1.0) * steps / 2.0 + dither), 0.0, steps);
    slope = index * 2.0 / steps - 1.0;

    int face = major * 2 + int(ahead < 0.0);
    int view = (face * IMPOSTOR_SLOPES + int(index.y)) * IMPOSTOR_SLOPES + int(index.x);
    vec3 depth_axis = ahead < 0.0 ? -axis : axis;
    vec2 scale = float(IMPOSTOR_SIDE / 2) / (1.0 + abs(slope));
    return ImpostorView(shape.first_impostor_texel + uint(view * IMPOSTOR_SIDE * IMPOSTOR_SIDE), depth_axis,
                        (u - depth_axis * slope.x) * scale.x, (v - depth_axis * slope.y) * scale.y);
}

// For a ray in the cube's space: whether it hits, and then how far along and which triangle.
bool trace_impostor(ImpostorView baked, Ray ray, out float t, out uint triangle) {
    vec3 per_unit = 1.0 / ray.direction, to_middle = -ray.origin * per_unit;
    float enter = largest_of(to_middle - abs(per_unit)), leave = smallest_of(to_middle + abs(per_unit));
    if (!(enter < leave)) return false;

    // The baked ray that crosses this one halfway through the cube strays least from it.
    vec3 halfway = along(ray, (enter + leave) / 2.0);
    vec2 place = vec2(dot(halfway, baked.x_axis), dot(halfway, baked.y_axis)) + float(IMPOSTOR_SIDE / 2);
    ivec2 texel = clamp(ivec2(place), 0, IMPOSTOR_SIDE - 1);
    uint index = baked.first_texel + uint(texel.y * IMPOSTOR_SIDE + texel.x);
    uint word = word_of(impostor_row(index / 4), index);

    // Depth maps take the nearest face of either side, and the camera the nearest front face.
    uint nearer = TARGET == TARGET_CAMERA ? 0 : (word >> 8 & 63u) * 4;
    float depth = float(int(word & 255u) - int(nearer)) / 127.5 - 1.0;
    t = clamp((depth - dot(ray.origin, baked.depth_axis)) / dot(ray.direction, baked.depth_axis), enter, leave);
    triangle = (word >> 14) - 1;
    return (TARGET == TARGET_CAMERA ? word >> 14 : word) != 0;
}

#endif
