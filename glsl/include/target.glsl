// Where rasterisers write: the camera's visibility buffer, or a layer of a depth map.
#ifndef TARGET_GLSL
#define TARGET_GLSL

#extension GL_EXT_shader_atomic_int64 : require

#define WRITES_VISIBILITY
#include "visibility.glsl"

layout(set = 2, binding = 5, r32ui) uniform restrict uimage2DArray shelter_target;
layout(set = 2, binding = 6, r32ui) uniform restrict uimage2DArray sun_target;

void write_depth(View view, ivec2 pixel, float depth, uint64_t id, uint layer) {
    if (!(depth > 0.0 && depth <= 1.0)) return;
    // Positive floats order as their bits do.
    if (TARGET == TARGET_SHELTER) imageAtomicMax(shelter_target, ivec3(pixel, view.layer), floatBitsToUint(depth));
    if (TARGET == TARGET_SUN) imageAtomicMax(sun_target, ivec3(pixel, view.layer), floatBitsToUint(depth));
    if (TARGET == TARGET_CAMERA) atomicMax(visibility[pixel_index(pixel, layer)], pack_visibility(depth, id));
}

// Whether something nearer is there already. It only saves work, so a stale answer does no harm.
bool is_behind(View view, ivec2 pixel, float depth) {
    if (IS_SOFTWARE || TARGET == TARGET_SHELTER) return false;
    if (TARGET == TARGET_SUN) return imageLoad(sun_target, ivec3(pixel, view.layer)).x > floatBitsToUint(depth);
    return load_depth(pixel) > depth;
}

#endif
