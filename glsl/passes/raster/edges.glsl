// Watertight coverage for the compute rasteriser: vertices snapped to 1/256 pixel, integer edge
// functions (Pineda 1988) and the top-left rule. An edge depends on its two ends alone, so neighbours
// agree exactly.
#ifndef EDGES_GLSL
#define EDGES_GLSL

#include "common/wide.glsl"
#include "passes/raster/primitive.glsl"

const int SUBPIXEL_BITS = 8;
const float SUBPIXELS = float(1 << SUBPIXEL_BITS);
const int HALF_PIXEL = 1 << (SUBPIXEL_BITS - 1);
// Vertices further out than this many pixels are not snapped.
const float GUARD_BAND = 16384.0;
const float FAR_OUTSIDE = 1e30;

// Large triangles are cut into tiles of this size. A fragment of the blanket waits for its atomics, so a GPU
// gives each thread fewer of those.
const int TILE_WIDTH = MAKES_BLANKET && !IS_SOFTWARE ? 8 : 112;
const int TILE_HEIGHT = MAKES_BLANKET && !IS_SOFTWARE ? 8 : 16;
#define TILE_SIZE ivec2(TILE_WIDTH, TILE_HEIGHT)

struct ScreenVertex {
    vec4 clip;
    ivec2 snapped; // in subpixels
    float depth;
    bool is_snapped;
};

// `precise`, so that a vertex lands in one place for all its triangles.
vec4 clip_position(View view, vec3 position) {
    precise vec4 clip = fma(view.clip_from_relative[2], position.zzzz, view.clip_from_relative[3]);
    clip = fma(view.clip_from_relative[1], position.yyyy, clip);
    clip = fma(view.clip_from_relative[0], position.xxxx, clip);
    return clip;
}

ScreenVertex project_vertex(View view, vec3 position) {
    vec4 clip = clip_position(view, position);
    precise vec3 screen = IS_DEPTH_MAP ? clip.xyz : clip.xyz * (1.0 / clip.w);
    bool is_snapped = clip.w > 0.0 && max(abs(screen.x), abs(screen.y)) < GUARD_BAND;
    return ScreenVertex(clip, ivec2(roundEven(screen.xy * SUBPIXELS)), screen.z, is_snapped);
}

struct ScreenTriangle {
    ScreenVertex a;
    ScreenVertex b;
    ScreenVertex c;
    bool is_snapped;
    int winding; // 1 if clockwise in the picture, else -1; 0 if it is not drawn
    ivec2 first; // the pixels whose centres it may cover
    ivec2 last;
};

int winding_in_space(View view, mat3 corners) {
    vec3 line_of_sight = IS_ORTHOGRAPHIC ? view.forward : corners[0];
    return int(sign(dot(area_normal(corners), line_of_sight)));
}

void measure_snapped(inout ScreenTriangle screen) {
    ivec2 ab = screen.b.snapped - screen.a.snapped;
    ivec2 ac = screen.c.snapped - screen.a.snapped;
    screen.winding = wide_sign(wide_difference(wide_product(ab.x, ac.y), wide_product(ab.y, ac.x)));
    ivec2 low = min(screen.a.snapped, min(screen.b.snapped, screen.c.snapped));
    ivec2 high = max(screen.a.snapped, max(screen.b.snapped, screen.c.snapped));
    screen.first = (low + HALF_PIXEL - 1) >> SUBPIXEL_BITS;
    screen.last = (high - HALF_PIXEL) >> SUBPIXEL_BITS;
}

// Widens a range of pixels for the edge from `a` to `b`. Behind the eye, an edge runs off to infinity.
void add_edge_extent(vec4 a, vec4 b, inout vec2 low, inout vec2 high) {
    if (a.w > 0.0) {
        low = min(low, a.xy / a.w);
        high = max(high, a.xy / a.w);
    }
    if ((a.w > 0.0) != (b.w > 0.0)) {
        vec2 heading = a.xy * abs(b.w) + b.xy * abs(a.w);
        low = mix(low, vec2(-FAR_OUTSIDE), lessThanEqual(heading, vec2(0)));
        high = mix(high, vec2(FAR_OUTSIDE), greaterThanEqual(heading, vec2(0)));
    }
}

void measure_unsnapped(View view, mat3 corners, inout ScreenTriangle screen) {
    screen.winding = winding_in_space(view, corners);
    vec2 low = vec2(FAR_OUTSIDE);
    vec2 high = vec2(-FAR_OUTSIDE);
    add_edge_extent(screen.a.clip, screen.b.clip, low, high);
    add_edge_extent(screen.b.clip, screen.c.clip, low, high);
    add_edge_extent(screen.c.clip, screen.a.clip, low, high);
    // A pixel to spare on each side.
    screen.first = ivec2(clamp(low - 1.0, 0.0, GUARD_BAND));
    screen.last = ivec2(clamp(high + 2.0, 0.0, GUARD_BAND)) - 1;
}

ScreenTriangle project_primitive(View view, Primitive primitive) {
    ScreenTriangle screen;
    screen.a = project_vertex(view, primitive.corners[0]);
    screen.b = project_vertex(view, primitive.corners[1]);
    screen.c = project_vertex(view, primitive.corners[2]);
    screen.is_snapped = screen.a.is_snapped && screen.b.is_snapped && screen.c.is_snapped;
    if (screen.is_snapped) measure_snapped(screen);
    else measure_unsnapped(view, primitive.corners, screen);
    screen.first = max(screen.first, 0);
    screen.last = min(screen.last, view.size - 1);

    bool is_back_face = (screen.winding > 0) != primitive.is_mirrored;
    bool is_culled = (is_back_face && !primitive.is_two_sided) || primitive.is_skipped;
    if (is_culled || any(greaterThan(screen.first, screen.last))) screen.winding = 0;
    return screen;
}

// The change of an edge function for each subpixel in x and y.
ivec2 edge_gradient(ivec2 from, ivec2 to) { return ivec2(from.y - to.y, to.x - from.x); }

// Pixel centres exactly on an edge belong to the triangle only if it is a top or a left edge.
int top_left_bias(ivec2 gradient) { return gradient.x > 0 || (gradient.x == 0 && gradient.y > 0) ? 0 : -1; }

bool is_inside(ivec3 edge_values) { return (edge_values.x | edge_values.y | edge_values.z) >= 0; }

// Any fixed order of positions will do.
bool comes_before(vec4 a, vec4 b) { return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.w < b.w; }

// The line through `a` and an end that is not snapped, from their homogeneous coordinates (Olano and
// Greer 1997), so that nothing is ever clipped. It is scaled to the size of a snapped edge's gradient.
vec3 homogeneous_edge(ScreenVertex a, ScreenVertex b) {
    const float GRADIENT_SIZE = GUARD_BAND * SUBPIXELS;
    const float MAX_OFFSET_PIXELS = 65536.0;
    vec3 from = a.is_snapped ? vec3(vec2(a.snapped) / SUBPIXELS, 1) : a.clip.xyw;
    vec3 to = b.clip.xyw;
    precise vec3 line = from.yzx * to.zxy - from.zxy * to.yzx;
    // The caller measures from a snapped end, which lies on the line.
    if (a.is_snapped) line.z = 0.0;
    float size = max_component(abs(line) * vec3(1, 1, 1.0 / MAX_OFFSET_PIXELS));
    precise vec3 scaled = line * (GRADIENT_SIZE / max(size, 1e-30));
    return scaled;
}

// An edge function in whole pixels. Within a tile the steps add less than the limit, so clamping changes no sign.
int clamped_in_pixels(Wide value) {
    const int LIMIT_BITS = 30;
    const int MAX_VALUE = (1 << LIMIT_BITS) - 1;
    int excess = int(value.y) >> (LIMIT_BITS + SUBPIXEL_BITS - 32);
    int in_pixels = int(low_half_shifted_right(value, SUBPIXEL_BITS));
    return excess > 0 ? MAX_VALUE : excess < -1 ? -MAX_VALUE : max(in_pixels, -MAX_VALUE);
}

// The edge from `a` to `b`, for the pixels from `origin` on: pixel origin + (i, j) is inside where
// x * i + y * j + z >= 0.
ivec3 tile_edge(ScreenVertex a, ScreenVertex b, int winding, ivec2 origin) {
    // Both triangles of an edge must do the same sums, so the ends are put in a fixed order, a snapped one first.
    if (a.is_snapped != b.is_snapped ? b.is_snapped : comes_before(a.clip, b.clip)) {
        ScreenVertex first = b;
        b = a;
        a = first;
        winding = -winding;
    }
    ivec2 gradient = edge_gradient(a.snapped, b.snapped);
    Wide value = Wide(0);
    if (!b.is_snapped) {
        vec3 line = homogeneous_edge(a, b);
        gradient = ivec2(roundEven(line.xy));
        value = wide_from_float(line.z * SUBPIXELS * float(winding));
    }
    gradient *= winding;
    ivec2 anchor = a.is_snapped ? a.snapped : ivec2(0);
    ivec2 offset = (origin << SUBPIXEL_BITS) + HALF_PIXEL - anchor;
    value = wide_sum(value, wide_product(gradient.x, offset.x));
    value = wide_sum(value, wide_product(gradient.y, offset.y));
    value = wide_sum(value, wide_product(top_left_bias(gradient), 1));
    return ivec3(gradient, clamped_in_pixels(value));
}

#endif
