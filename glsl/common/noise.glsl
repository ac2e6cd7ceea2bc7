// Random numbers and noise. All are pure functions, so pictures repeat exactly.
#ifndef NOISE_GLSL
#define NOISE_GLSL

// Multiples of these spread evenly over the unit square: the R2 sequence (Roberts 2018).
const vec2 R2_STEPS = vec2(0.7548777, 0.5698403);

// And those of this over the numbers from 0 to 1.
const float GOLDEN_FRACTION = 0.618034;

// From 0 to 1, by the 24 highest bits. lavapipe converts signed integers faster than unsigned ones.
vec4 fractions_of(uvec4 bits) { return vec4(ivec4(bits >> 8)) / 16777216.0; }

// Three random words from three (Jarzynski and Olano 2020).
uvec3 pcg3d(uvec3 v) {
    v = v * 1664525u + 1013904223u;
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v ^= v >> 16;
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    return v;
}

vec3 random_fractions(uvec3 seed) { return fractions_of(uvec4(pcg3d(seed), 0)).xyz; }

// From 0 to 1, and well spread over neighbouring pixels (Jimenez 2014).
float interleaved_gradient_noise(vec2 pixel) {
    return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}

// Random values at the corners of a lattice cell, in the order (0, 0), (1, 0), (0, 1), (1, 1).
vec4 lattice_corners(uvec2 cell) {
    uvec4 columns = (cell.x + uvec4(0, 1, 0, 1)) * 0x9E3779B1u;
    uvec4 rows = (cell.y + uvec4(0, 0, 1, 1)) * 0x85EBCA77u;
    uvec4 bits = columns ^ rows;
    return fractions_of((bits ^ bits >> 15) * 0x2C1B3C6Du);
}

// Smooth noise from 0 to 1 in x, with its gradient in yz. `first_cell` shifts it further than a float could.
vec3 value_noise(vec2 position, uvec2 first_cell) {
    vec2 cell = floor(position);
    vec2 f = position - cell;
    vec4 corners = lattice_corners(uvec2(ivec2(cell)) + first_cell);
    vec2 ease = f * f * (3.0 - 2.0 * f);
    vec2 ease_slope = 6.0 * f * (1.0 - f);
    vec2 rows = mix(corners.xz, corners.yw, ease.x);
    vec2 columns = mix(corners.xy, corners.zw, ease.y);
    return vec3(mix(rows.x, rows.y, ease.y), ease_slope * vec2(columns.y - columns.x, rows.y - rows.x));
}

vec3 value_noise(vec2 position) { return value_noise(position, uvec2(0)); }

#endif
