// Spreads the pixels of a workgroup's small triangles evenly over its threads. Half of a cluster faces away, and the
// rest differs much in size, so with a thread to a triangle most would wait for the largest.
#ifndef SHARED_PIXELS_GLSL
#define SHARED_PIXELS_GLSL

#extension GL_KHR_shader_subgroup_vote : require

#include "common/workgroup.glsl"
#include "passes/raster/fragment.glsl"
#include "passes/raster/small_triangle.glsl"

const bool LISTS_DECALS = HAS_DECALS && !IS_DEPTH_MAP && !IS_SNOW;

// The boxes of the listed triangles form one row of pixels. One word counts both, the triangles above the pixels.
const uint PIXEL_COUNT_BITS = 16;
shared uint listed_counts;
shared uint first_pixel_of[CLUSTER_TRIANGLES];

// A triangle is packed into three quads, since shared memory is read fastest in those.
shared ivec4 listed_edges[CLUSTER_TRIANGLES]; // and the box's corner
shared ivec4 listed_gradients[CLUSTER_TRIANGLES]; // and the box's width, beside the biases
shared uvec4 listed_depths[CLUSTER_TRIANGLES]; // and the triangle's number
shared DecalOffset listed_decals[CLUSTER_TRIANGLES];

// Each word gets two signed numbers of 16 bits.
ivec3 pack_pairs(ivec3 low, ivec3 high) { return bitfieldInsert(low, high, 16, 16); }

int pack_pixel(ivec2 pixel) { return bitfieldInsert(pixel.x, pixel.y, 16, 16); }

ivec2 unpack_pixel(int word) { return ivec2(bitfieldExtract(word, 0, 16), bitfieldExtract(word, 16, 16)); }

// A bias is 0 or -1, so one signed bit holds it.
const int BIAS_BITS = 2;

int pack_width_and_biases(SmallTriangle triangle) {
    return triangle.size.x << BIAS_BITS | triangle.bias.y & 2 | triangle.bias.x & 1;
}

ivec2 unpack_biases(int word) { return ivec2(bitfieldExtract(word, 0, 1), bitfieldExtract(word, 1, 1)); }

uint pixels_among(uint counts) { return counts & (1u << PIXEL_COUNT_BITS) - 1; }

// Where no triangle of a subgroup is large, each thread is done sooner on its own.
bool is_worth_listing(int own_pixels) {
    const int MAX_PIXELS_ALONE = 4;
    return subgroupAny(own_pixels > MAX_PIXELS_ALONE);
}

// Every thread calls this first. There is one for each place in the list.
void empty_list() {
    if (THREAD_IN_GROUP == 0) listed_counts = 0;
    first_pixel_of[THREAD_IN_GROUP] = NONE;
    barrier();
}

void list_triangle(SmallTriangle triangle, Primitive primitive, uint number) {
    uint before = atomicAdd(listed_counts, 1u << PIXEL_COUNT_BITS | uint(triangle.size.x * triangle.size.y));
    uint place = before >> PIXEL_COUNT_BITS;
    first_pixel_of[place] = pixels_among(before);
    listed_edges[place] = ivec4(triangle.edges, pack_pixel(triangle.first));
    listed_gradients[place] = ivec4(pack_pairs(triangle.per_x, triangle.per_y), pack_width_and_biases(triangle));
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
    triangle.per_y = bitfieldExtract(gradients_and_width.xyz, 16, 16);
    ivec2 offset = cell_in_rows(int(index - first_pixel_of[place]), gradients_and_width.w >> BIAS_BITS);
    ivec3 edges = edges_at(triangle, offset);
    if (!is_inside(edges)) return;

    uvec4 depths_and_number = listed_depths[place];
    triangle.bias = unpack_biases(gradients_and_width.w);
    triangle.depth_weights = uintBitsToFloat(depths_and_number.xyz);
    ivec2 pixel = unpack_pixel(edges_and_corner.w) + offset;
    float depth = depth_from_edges(triangle, edges);
    if (LISTS_DECALS) depth = lift_decal(view, depth, listed_decals[place]);
    write_depth(view, pixel, depth, first_id | Word(depths_and_number.w, 0), LAYER_OF_KIND);
}

// Every thread of the workgroup calls this once.
void draw_listed(View view, uint slot) {
    barrier();
    uint pixel_count = pixels_among(listed_counts);
    Word first_id = primitive_id(slot, 0);
    for (uint index = THREAD_IN_GROUP; index < pixel_count; index += GROUP_SIZE) {
        draw_listed_pixel(view, first_id, index);
    }
}

#endif
