// Looks up what a ray hits in an impostor: small pictures of which triangle is seen, from many directions.
// All of it happens in the mesh's box, scaled to the cube from -1 to 1 (src/geometry/impostor.rs).
#ifndef IMPOSTOR_GLSL
#define IMPOSTOR_GLSL

#include "snow_block.glsl"
#include "world/instance.glsl"

// shared with Rust
const int IMPOSTOR_SIDE = 32;
// A view looks through one face of the cube, sheared by one of this many slopes along each of its sides.
const int IMPOSTOR_SLOPES = 9;

// A texel is 0 where the ray misses. Its lowest bits are the depth of the nearest front face.
const uint IMPOSTOR_DEPTH_BITS = 8;
// The next say how much nearer the nearest face of either side is, in units of this many steps of depth.
const uint IMPOSTOR_LEAD_BITS = 6;
const uint IMPOSTOR_LEAD_UNIT = 4;
// The rest are one more than the triangle's number, or 0 where there is only a back face.
const uint IMPOSTOR_TRIANGLE_SHIFT = IMPOSTOR_DEPTH_BITS + IMPOSTOR_LEAD_BITS;
// end of shared

// An instance may be an impostor up to this size, where a texel is about a pixel.
const float MAX_IMPOSTOR_PIXELS = 24.0;

// Whether instances whose longest side is `size` may be impostors, where pixels have grown by `pixel_scale`.
bool suits_impostor(View view, float size, float pixel_scale) {
    float pixel_size = view.impostor_pixel_size * pixel_scale;
    // Impostors do not show how the slope model moves vertices.
    bool hides_snow = SNOW_MODEL == SNOW_SLOPE && snow.reach.x > pixel_size;
    return size < MAX_IMPOSTOR_PIXELS * pixel_size && !hides_snow;
}

bool is_impostor(View view, Instance instance, ShapeRow shape) {
    const float MIN_VOLUME_SHARE = 1e-3;
    vec3 scales = axis_scales(instance);
    // Rays cannot be taken into the space of a flattened instance.
    if (abs(determinant(instance.basis)) <= MIN_VOLUME_SHARE * scales.x * scales.y * scales.z) return false;
    float size = 2.0 * max_component(scales * shape.half_size);
    float distance_ahead = dot(view.forward, place_point(instance, shape.center));
    return shape.first_impostor_texel != NONE && suits_impostor(view, size, pixel_scale_at(distance_ahead));
}

// One of the baked pictures.
struct ImpostorView {
    uint first_texel;
    vec3 depth_axis;
    vec3 x_axis; // these two give texels from the middle
    vec3 y_axis;
};

// The one nearest to `direction`. `dither` moves the choice by up to half a step, so that over many
// instances the error averages out.
ImpostorView nearest_impostor_view(ShapeRow shape, vec3 direction, vec2 dither) {
    const float LAST_SLOPE = float(IMPOSTOR_SLOPES - 1);
    vec3 size = abs(direction);
    int major = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    vec3 axis = vec3(equal(ivec3(major), ivec3(0, 1, 2)));
    vec3 u = axis.zxy;
    vec3 v = axis.yzx;
    float ahead = dot(direction, axis);

    vec2 true_slope = vec2(dot(direction, u), dot(direction, v)) / abs(ahead);
    vec2 slope_index = clamp(floor((true_slope + 1.0) * LAST_SLOPE / 2.0 + dither), 0.0, LAST_SLOPE);
    vec2 slope = slope_index * 2.0 / LAST_SLOPE - 1.0;
    int face = major * 2 + int(ahead < 0.0);
    int index = (face * IMPOSTOR_SLOPES + int(slope_index.y)) * IMPOSTOR_SLOPES + int(slope_index.x);

    vec2 texels_per_unit = float(IMPOSTOR_SIDE / 2) / (1.0 + abs(slope));
    ImpostorView baked;
    baked.first_texel = shape.first_impostor_texel + uint(index * IMPOSTOR_SIDE * IMPOSTOR_SIDE);
    baked.depth_axis = ahead < 0.0 ? -axis : axis;
    baked.x_axis = (u - baked.depth_axis * slope.x) * texels_per_unit.x;
    baked.y_axis = (v - baked.depth_axis * slope.y) * texels_per_unit.y;
    return baked;
}

// From -1 to 1. Depth maps see both sides of a face.
float impostor_depth(uint texel) {
    const uint MAX_STEPS = (1u << IMPOSTOR_DEPTH_BITS) - 1;
    int steps = int(texel & MAX_STEPS);
    if (IS_DEPTH_MAP) {
        uint lead = texel >> IMPOSTOR_DEPTH_BITS & (1u << IMPOSTOR_LEAD_BITS) - 1;
        steps -= int(lead * IMPOSTOR_LEAD_UNIT);
    }
    return float(steps) / (float(MAX_STEPS) / 2.0) - 1.0;
}

// For a ray in the cube's space: whether it hits, and then how far along, and which of the impostor's triangles.
bool trace_impostor(ImpostorView baked, Ray ray, out float t, out uint triangle) {
    vec3 per_unit = 1.0 / ray.direction;
    vec3 to_middle = -ray.origin * per_unit;
    float enter = max_component(to_middle - abs(per_unit));
    float leave = min_component(to_middle + abs(per_unit));
    if (!(enter < leave)) return false;

    // The baked ray that crosses this one halfway through the cube strays least from it.
    vec3 halfway = point_on(ray, (enter + leave) / 2.0);
    vec2 position = vec2(dot(halfway, baked.x_axis), dot(halfway, baked.y_axis)) + float(IMPOSTOR_SIDE / 2);
    ivec2 place = clamp(ivec2(position), 0, IMPOSTOR_SIDE - 1);
    uint texel = load_word(baked.first_texel + uint(place.y * IMPOSTOR_SIDE + place.x));

    float depth_to_go = impostor_depth(texel) - dot(ray.origin, baked.depth_axis);
    t = clamp(depth_to_go / dot(ray.direction, baked.depth_axis), enter, leave);
    triangle = (texel >> IMPOSTOR_TRIANGLE_SHIFT) - 1;
    return IS_DEPTH_MAP ? texel != 0 : triangle != NONE;
}

#endif
