// Watertight coverage for the compute rasteriser: vertices snapped to 1/256 pixel, integer edge
// functions and the top-left rule. An edge depends on its two ends alone, so neighbours agree exactly.
#ifndef EDGES_GLSL
#define EDGES_GLSL

#include "triangle.glsl"

const int SUBPIXEL_BITS = 8, HALF_PIXEL = 128;
// Larger triangles are cut into tiles of this size, each of which this many threads draw.
const ivec2 TILE_SIZE = ivec2(112, 16);
const uint TILE_LANES = 8;
// Vertices further out than this many pixels are not snapped.
const float GUARD_BAND = 16384.0;

struct ScreenVertex {
    vec4 clip;
    ivec2 snapped;
    float depth;
    bool is_snapped;
};

vec4 clip_position(View view, vec3 p) {
    mat4 m = view.clip_from_relative;
    precise vec4 clip = fma(m[0], p.xxxx, fma(m[1], p.yyyy, fma(m[2], p.zzzz, m[3])));
    return clip;
}

ScreenVertex project_vertex(View view, vec3 position) {
    vec4 clip = clip_position(view, position);
    precise vec3 screen = TARGET == TARGET_CAMERA ? clip.xyz * (1.0 / clip.w) : clip.xyz;
    bool is_snapped = clip.w > 0.0 && max(abs(screen.x), abs(screen.y)) < GUARD_BAND;
    return ScreenVertex(clip, ivec2(roundEven(screen.xy * 256.0)), screen.z, is_snapped);
}

struct ScreenTriangle {
    ScreenVertex a, b, c;
    bool is_snapped;
    int winding; // 1 if clockwise in the picture, else -1; 0 if it is not drawn
    ivec2 first; // the pixels whose centres it may cover
    ivec2 last;
};

// Widens a range of pixels for the edge from `a` to `b`. Behind the eye, an edge runs off to infinity.
void add_edge_extent(vec4 a, vec4 b, inout vec2 low, inout vec2 high) {
    if (a.w > 0.0) low = min(low, a.xy / a.w), high = max(high, a.xy / a.w);
    if ((a.w > 0.0) != (b.w > 0.0)) {
        vec2 heading = a.xy * abs(b.w) + b.xy * abs(a.w);
        low = mix(low, vec2(-1e30), lessThanEqual(heading, vec2(0)));
        high = mix(high, vec2(1e30), greaterThanEqual(heading, vec2(0)));
    }
}

int winding_in_space(View view, mat3 corners) {
    return int(sign(dot(area_normal(corners), IS_ORTHOGRAPHIC ? view.forward : corners[0])));
}

ScreenTriangle project_triangle(View view, Triangle triangle) {
    ScreenTriangle it;
    it.a = project_vertex(view, triangle.corners[0]);
    it.b = project_vertex(view, triangle.corners[1]);
    it.c = project_vertex(view, triangle.corners[2]);
    it.is_snapped = it.a.is_snapped && it.b.is_snapped && it.c.is_snapped;
    if (it.is_snapped) {
        ivec2 ab = it.b.snapped - it.a.snapped, ac = it.c.snapped - it.a.snapped;
        int64_t area = int64_t(ab.x) * ac.y - int64_t(ab.y) * ac.x;
        it.winding = area > 0 ? 1 : area < 0 ? -1 : 0;
        it.first = min(it.a.snapped, min(it.b.snapped, it.c.snapped)) + HALF_PIXEL - 1 >> SUBPIXEL_BITS;
        it.last = max(it.a.snapped, max(it.b.snapped, it.c.snapped)) - HALF_PIXEL >> SUBPIXEL_BITS;
    } else {
        it.winding = winding_in_space(view, triangle.corners);
        vec2 low = vec2(1e30), high = -low;
        add_edge_extent(it.a.clip, it.b.clip, low, high);
        add_edge_extent(it.b.clip, it.c.clip, low, high);
        add_edge_extent(it.c.clip, it.a.clip, low, high);
        it.first = ivec2(clamp(low - 1.0, 0.0, GUARD_BAND));
        it.last = ivec2(clamp(high + 2.0, 0.0, GUARD_BAND)) - 1;
    }
    it.first = max(it.first, 0), it.last = min(it.last, view.size - 1);
    bool is_back = (it.winding > 0) != triangle.is_mirrored;
    bool is_culled = (is_back && !triangle.is_two_sided) || triangle.is_skipped;
    if (is_culled || any(greaterThan(it.first, it.last))) it.winding = 0;
    return it;
}

// The change of an edge function for each step in x and y.
ivec2 edge_gradient(ivec2 from, ivec2 to) { return ivec2(from.y - to.y, to.x - from.x); }

// Pixel centres exactly on an edge belong to the triangle only if it is a top or a left edge.
int tie_bias(ivec2 gradient) { return gradient.x > 0 || (gradient.x == 0 && gradient.y > 0) ? 0 : -1; }

// The edge from `a` to `b`, for the pixels from `origin` on: pixel origin + (i, j) is inside where
// x * i + y * j + z >= 0. An end that is not snapped gives its direction in homogeneous coordinates
// (Olano and Greer 1997), so nothing is ever clipped.
ivec3 tile_edge(ScreenVertex a, ScreenVertex b, int winding, ivec2 origin) {
    // Both triangles of an edge must do the same sums, so the ends are put in a fixed order.
    bool is_less = a.clip.x != b.clip.x ? a.clip.x < b.clip.x
                 : a.clip.y != b.clip.y ? a.clip.y < b.clip.y : a.clip.w < b.clip.w;
    if (a.is_snapped != b.is_snapped ? b.is_snapped : is_less) {
        ScreenVertex other = a;
        a = b, b = other, winding = -winding;
    }
    ivec2 gradient = edge_gradient(a.snapped, b.snapped), anchor = a.is_snapped ? a.snapped : ivec2(0);
    int64_t value = 0;
    if (!b.is_snapped) {
        vec3 from = a.is_snapped ? vec3(vec2(a.snapped) / 256.0, 1) : a.clip.xyw, to = b.clip.xyw;
        precise vec3 line = from.yzx * to.zxy - from.zxy * to.yzx;
        if (a.is_snapped) line.z = 0.0;
        precise vec3 scaled = line * (4194304.0 / max(largest_of(abs(line) * vec3(1, 1, 1.0 / 65536.0)), 1e-30));
        gradient = ivec2(roundEven(scaled.xy));
        value = int64_t(scaled.z * 256.0);
    }
    ivec2 offset = (origin << SUBPIXEL_BITS) + HALF_PIXEL - anchor;
    value = (value + int64_t(gradient.x) * offset.x + int64_t(gradient.y) * offset.y) * winding;
    gradient *= winding;
    // Within a tile the steps add less than 2^30, so clamping changes no sign.
    value = value + tie_bias(gradient) >> SUBPIXEL_BITS;
    return ivec3(gradient, value > 0x3FFFFFFF ? 0x3FFFFFFF : value < -0x3FFFFFFF ? -0x3FFFFFFF : int(value));
}

#endif
