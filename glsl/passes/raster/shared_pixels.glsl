// Spreads the pixels of a workgroup's small triangles evenly over its threads. Half of a cluster faces away, and the
// rest differs much in size, so with a thread to a triangle most would wait for the largest.
#ifndef SHARED_PIXELS_GLSL
#define SHARED_PIXELS_GLSL

#include "common/workgroup.glsl"
#include "passes/raster/fragment.glsl"
#include "passes/raster/small_triangle.glsl"

const bool LISTS_DECALS = HAS_DECALS && !IS_DEPTH_MAP && !IS_SNOW;

// The boxes of the listed triangles form one row of pixels. This counts both, the triangles in its high half.
shared uint listed_counts;
shared uint first_pixel_of[CLUSTER_TRIANGLES];
shared ivec4 listed_edges[CLUSTER_TRIANGLES]; // and the box's corner
shared ivec4 listed_gradients[CLUSTER_TRIANGLES]; // per_x and per_y in 16 bits each; the width and the biases
shared uvec4 listed_depths[CLUSTER_TRIANGLES]; // and the triangle's number
shared DecalOffset listed_decals[CLUSTER_TRIANGLES];

// Every thread calls this first. There is one for each place in the list.
void empty_list() {
    if (THREAD_IN_GROUP == 0) listed_counts = 0;
    first_pixel_of[THREAD_IN_GROUP] = NONE;
    barrier();
}

void list_triangle(SmallTriangle triangle, Primitive primitive, uint number) {
    uint before = atomicAdd(listed_counts, 1u << 16 | uint(triangle.size.x * triangle.size.y));
    uint place = before >> 16;
    first_pixel_of[place] = before & 0xFFFFu;
    listed_edges[place] = ivec4(triangle.edges, triangle.first.y << 16 | triangle.first.x);
    int width_and_biases = triangle.size.x | (triangle.bias.x & 0xFF) << 8 | triangle.bias.y << 16;
    listed_gradients[place] = ivec4(triangle.per_y << 16 | triangle.per_x & 0xFFFF, width_and_biases);
    listed_depths[place] = uvec4(floatBitsToUint(triangle.depth_weights), number);
    if (LISTS_DECALS) listed_decals[place] = primitive.decal_offset;
}

// A binary search.
uint triangle_of_pixel(uint index) {
    uint place = 0;
    for (uint stride = CLUSTER_TRIANGLES / 2; stride > 0; stride /= 2) {
        place += first_pixel_of[place + stride] <= index ? stride : 0;
    }
    return place;
}

void draw_listed_pixel(View view, Word first_id, uint index) {
    uint place = triangle_of_pixel(index);
    ivec4 edges_and_corner = listed_edges[place];
    ivec4 gradients_and_width = listed_gradients[place];
    SmallTriangle triangle;
    triangle.edges = edges_and_corner.xyz;
    triangle.per_x = bitfieldExtract(gradients_and_width.xyz, 0, 16);
    triangle.per_y = gradients_and_width.xyz >> 16;
    ivec2 offset = cell_in_rows(int(index - first_pixel_of[place]), gradients_and_width.w & 0xFF);
    ivec3 edges = edges_at(triangle, offset);
    if (!is_inside(edges)) return;

    uvec4 depths_and_number = listed_depths[place];
    triangle.bias = ivec2(bitfieldExtract(gradients_and_width.w, 8, 8), gradients_and_width.w >> 16);
    triangle.depth_weights = uintBitsToFloat(depths_and_number.xyz);
    ivec2 pixel = ivec2(edges_and_corner.w & 0xFFFF, edges_and_corner.w >> 16) + offset;
    float depth = depth_from_edges(triangle, edges);
    if (LISTS_DECALS) depth = lift_decal(view, depth, listed_decals[place]);
    write_depth(view, pixel, depth, first_id | Word(depths_and_number.w, 0), LAYER_OF_KIND);
}

// Every thread of the workgroup calls this once.
void draw_listed(View view, uint slot) {
    barrier();
    uint pixel_count = listed_counts & 0xFFFFu;
    Word first_id = primitive_id(slot, 0);
    for (uint index = THREAD_IN_GROUP; index < pixel_count; index += GROUP_SIZE) {
        draw_listed_pixel(view, first_id, index);
    }
}

#endif
