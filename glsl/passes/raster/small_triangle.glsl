// A triangle that is small enough for 32-bit edge functions, set up for testing the pixels of its box.
#ifndef SMALL_TRIANGLE_GLSL
#define SMALL_TRIANGLE_GLSL

#include "passes/raster/edges.glsl"

// In subpixels. The limit is for all of a triangle, not just its visible part.
const int MAX_SMALL_EXTENT = 64 << SUBPIXEL_BITS;

// The three edge functions are the components of an ivec3, opposite a, b and c.
struct SmallTriangle {
    ivec2 first; // pixel of its box
    ivec2 size;
    ivec3 edges; // at that pixel, with the bias of the top-left rule
    ivec2 bias; // of the last two, which depth must not have
    ivec3 per_x; // for each subpixel
    ivec3 per_y;
    vec3 depth_weights; // depth is the dot product of these with 1 and the last two edge functions
};

int pixels_in_box(ScreenTriangle screen) {
    ivec2 size = screen.last - screen.first + 1;
    return size.x * size.y;
}

bool is_small(ScreenTriangle screen, int max_pixels) {
    ivec2 extent = abs(screen.b.snapped - screen.a.snapped) | abs(screen.c.snapped - screen.a.snapped);
    return screen.is_snapped && (extent.x | extent.y) < MAX_SMALL_EXTENT && pixels_in_box(screen) <= max_pixels;
}

SmallTriangle set_up_small(ScreenTriangle screen) {
    ivec2 origin = (screen.first << SUBPIXEL_BITS) + HALF_PIXEL;
    ivec2 a = screen.a.snapped - origin;
    ivec2 b = screen.b.snapped - origin;
    ivec2 c = screen.c.snapped - origin;
    ivec2 bc = edge_gradient(b, c) * screen.winding;
    ivec2 ca = edge_gradient(c, a) * screen.winding;
    ivec2 ab = edge_gradient(a, b) * screen.winding;

    SmallTriangle triangle;
    triangle.first = screen.first;
    triangle.size = screen.last - screen.first + 1;
    triangle.per_x = ivec3(bc.x, ca.x, ab.x);
    triangle.per_y = ivec3(bc.y, ca.y, ab.y);
    ivec3 edges = -(triangle.per_x * ivec3(b.x, c.x, a.x) + triangle.per_y * ivec3(b.y, c.y, a.y));
    ivec3 bias = ivec3(top_left_bias(bc), top_left_bias(ca), top_left_bias(ab));
    triangle.edges = edges + bias;
    triangle.bias = bias.yz;

    // Without their bias, the edge functions are barycentric coordinates times their sum.
    vec2 depth_steps = (vec2(screen.b.depth, screen.c.depth) - screen.a.depth) / float(edges.x + edges.y + edges.z);
    triangle.depth_weights = vec3(screen.a.depth, depth_steps);
    return triangle;
}

// `offset` is in pixels, from the first of its box.
ivec3 edges_at(SmallTriangle triangle, ivec2 offset) {
    ivec2 subpixels = offset << SUBPIXEL_BITS;
    return triangle.edges + triangle.per_x * subpixels.x + triangle.per_y * subpixels.y;
}

// `precise`, so that the small terms are added first. In a wide orthographic view, a depth rounds by millimetres.
float depth_from_edges(SmallTriangle triangle, ivec3 edges) {
    precise float change = dot(vec2(edges.yz - triangle.bias), triangle.depth_weights.yz);
    precise float depth = triangle.depth_weights.x + change;
    return depth;
}

#endif
