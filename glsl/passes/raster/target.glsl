// Writes an opaque fragment: into the camera's visibility buffer, or a layer of a depth map.
#ifndef TARGET_GLSL
#define TARGET_GLSL

#define VISIBILITY_ACCESS
#include "passes/visibility/buffer.glsl"

layout(set = PASS_SET, r32ui) uniform restrict uimage2DArray depth_map;

// `layer` is one of the visibility buffer's.
void write_depth(View view, ivec2 pixel, float depth, uint64_t id, uint layer) {
    if (!is_in_depth_range(depth)) return;
    if (IS_DEPTH_MAP) imageAtomicMax(depth_map, ivec3(pixel, view.layer), floatBitsToUint(depth));
    else if (layer == OPAQUE_LAYER) atomicMax(visibility[pixel_index(pixel, layer)], pack_visibility(depth, id));
    else atomicMax(visibility[pixel_index(pixel, layer)], pack_visibility(depth, 0ul) & ~blanket_bit() | id);
}

// Whether something nearer is there already. It only saves work, so a stale answer does no harm.
bool is_behind(View view, ivec2 pixel, float depth) {
    if (IS_SOFTWARE || TARGET == TARGET_SHELTER_MAP || MAKES_BLANKET) return false;
    if (IS_DEPTH_MAP) return imageLoad(depth_map, ivec3(pixel, view.layer)).x > floatBitsToUint(depth);
    return load_depth(pixel) > depth;
}

#endif
