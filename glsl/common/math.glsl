// Small general functions.
//
// Those that are called all over choose with mix(), which is never a branch as `?:` can be. SwiftShader's time to
// compile a loop doubles with each such branch in it.
#ifndef MATH_GLSL
#define MATH_GLSL

const float FULL_TURN = 6.2831853;
const vec3 UP = vec3(0, 1, 0);

float max_component(vec3 v) { return max(v.x, max(v.y, v.z)); }
float min_component(vec3 v) { return min(v.x, min(v.y, v.z)); }

float saturate(float x) { return clamp(x, 0.0, 1.0); }

// A Vulkan driver may assume that no float is NaN, and so answer isnan() with false. These look at the bits.
const uint INFINITY_BITS = 0x7F800000u;
const uint ALL_BUT_SIGN_BIT = 0x7FFFFFFFu;
bvec4 is_nan(vec4 v) { return greaterThan(floatBitsToUint(v) & ALL_BUT_SIGN_BIT, uvec4(INFINITY_BITS)); }
bvec3 is_nan(vec3 v) { return is_nan(v.xyzz).xyz; }
bool is_nan(float x) { return is_nan(vec4(x)).x; }

uint divide_rounding_up(uint dividend, uint divisor) { return (dividend + divisor - 1) / divisor; }

// Turned by a quarter, from +x toward +y.
vec2 perpendicular(vec2 v) { return vec2(-v.y, v.x); }

// Corner 0 to 3 of the unit square, in the order (0, 0), (1, 0), (0, 1), (1, 1).
ivec2 square_corner(int index) { return ivec2(index & 1, index >> 1); }

// The column and row of a grid's cell, if cells are counted along rows of this width.
ivec2 cell_in_rows(int index, int width) {
    // A GPU divides floats much faster than integers.
    int row = int((float(index) + 0.5) / float(width));
    return ivec2(index - row * width, row);
}

// Walks the cells from `first` to `last` row by row. After the last, y is past that of `last`.
ivec2 next_cell(ivec2 cell, ivec2 first, ivec2 last) {
    return mix(ivec2(first.x, cell.y + 1), ivec2(cell.x + 1, cell.y), bvec2(cell.x < last.x));
}

// `fallback` where the length is zero, too large for a float, or NaN.
vec3 normalize_or(vec3 v, vec3 fallback) {
    float square = dot(v, v);
    bool has_length = square > 1e-37 && square < 1e38;
    return mix(fallback, v * inversesqrt(square), bvec3(has_length));
}

// A direction from its octahedral encoding (Cigolle et al. 2014). It is not of unit length.
vec3 unfold_octahedron(vec2 folded) {
    float z = 1.0 - abs(folded.x) - abs(folded.y);
    float fold = max(-z, 0.0);
    return vec3(folded + mix(vec2(fold), vec2(-fold), greaterThanEqual(folded, vec2(0))), z);
}

vec3 unpack_direction(uint bits) { return unfold_octahedron(unpackSnorm2x16(bits)); }

// The inverse, for any direction but zero.
uint pack_direction(vec3 direction) {
    vec3 unit = direction / (abs(direction.x) + abs(direction.y) + abs(direction.z));
    vec2 signs = mix(vec2(-1), vec2(1), greaterThanEqual(unit.xy, vec2(0)));
    return packSnorm2x16(unit.z >= 0.0 ? unit.xy : (1.0 - abs(unit.yx)) * signs);
}

// Point `index` of `count` that fill the unit disc evenly (Vogel 1979), turned and shifted by `jitter`.
vec2 disc_point(int index, int count, vec2 jitter) {
    const float GOLDEN_ANGLE = 2.3999632;
    float angle = float(index) * GOLDEN_ANGLE + jitter.x * FULL_TURN;
    float radius = sqrt((float(index) + jitter.y) / float(count));
    return vec2(cos(angle), sin(angle)) * radius;
}

struct Ray {
    vec3 origin;
    vec3 direction;
};

vec3 point_on(Ray ray, float t) { return ray.origin + ray.direction * t; }

struct Box {
    vec3 center;
    vec3 half_size;
};

// Twice the triangle's area long. It points to the side from which the corners run counter-clockwise.
vec3 area_normal(mat3 corners) { return cross(corners[1] - corners[0], corners[2] - corners[0]); }

// The barycentric coordinates of the point where the ray meets the corners' plane (Moller and Trumbore 1997).
vec3 barycentrics_on_ray(mat3 corners, Ray ray) {
    vec3 edge_b = corners[1] - corners[0];
    vec3 edge_c = corners[2] - corners[0];
    vec3 swept = cross(ray.origin - corners[0], ray.direction);
    float facing = dot(ray.direction, cross(edge_c, edge_b));
    vec2 bc = mix(vec2(1.0 / 3.0), vec2(dot(edge_c, swept), -dot(edge_b, swept)) / facing, bvec2(facing != 0.0));
    return vec3(1.0 - bc.x - bc.y, bc);
}

// Those of a nearby point that is inside the triangle.
vec3 clamp_barycentrics(vec3 weights) {
    weights = clamp(weights, 0.0, 1e18);
    return weights / (weights.x + weights.y + weights.z);
}

#endif
