// Small general functions. Users' shaders share this namespace, so common names are left free.
#ifndef MATHS_GLSL
#define MATHS_GLSL

const float FULL_TURN = 6.2831853;

float largest_of(vec3 v) { return max(v.x, max(v.y, v.z)); }
float smallest_of(vec3 v) { return min(v.x, min(v.y, v.z)); }

vec3 unit_or(vec3 v, vec3 fallback) {
    float square = dot(v, v);
    return square > 1e-37 && square < 1e38 ? v * inversesqrt(square) : fallback;
}

// The inverse of pack_direction in src/geometry/vertex.rs, but not of unit length.
vec3 unpack_direction(uint bits) {
    vec2 folded = unpackSnorm2x16(bits);
    float z = 1.0 - abs(folded.x) - abs(folded.y);
    float fold = max(-z, 0.0);
    return vec3(folded + mix(vec2(fold), vec2(-fold), greaterThanEqual(folded, vec2(0))), z);
}

// Three random words from three (Jarzynski and Olano 2020, pcg3d).
uvec3 scramble(uvec3 v) {
    v = v * 1664525u + 1013904223u;
    v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
    v ^= v >> 16;
    v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
    return v;
}

vec3 random_fractions(uvec3 seed) { return vec3(ivec3(scramble(seed) >> 8)) / 16777216.0; }

// Smooth noise from 0 to 1 that never repeats in x, with its gradient in yz.
vec3 lattice_noise(vec2 p) {
    vec2 cell = floor(p), f = p - cell;
    uvec2 at = uvec2(ivec2(cell));
    uvec4 bits = (at.x + uvec4(0, 1, 0, 1)) * 0x9E3779B1u ^ (at.y + uvec4(0, 0, 1, 1)) * 0x85EBCA77u;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
    vec4 corner = vec4(ivec4(bits >> 8)) / 16777216.0;
    vec2 ease = f * f * (3.0 - 2.0 * f), rate = 6.0 * f * (1.0 - f);
    vec2 along_y = mix(corner.xz, corner.yw, ease.x), along_x = mix(corner.xy, corner.zw, ease.y);
    return vec3(mix(along_y.x, along_y.y, ease.y), rate * vec2(along_x.y - along_x.x, along_y.y - along_y.x));
}

// The `index`th of `count` points that fill the unit disc evenly, turned and shifted by `jitter`.
vec2 disc_point(int index, int count, vec2 jitter) {
    float angle = float(index) * 2.3999632 + jitter.x * FULL_TURN;
    return vec2(cos(angle), sin(angle)) * sqrt((float(index) + jitter.y) / float(count));
}

vec3 encode_srgb(vec3 color) {
    color = clamp(color, 0.0, 1.0);
    return mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, greaterThan(color, vec3(0.0031308)));
}

#endif
