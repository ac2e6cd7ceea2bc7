// The visibility buffer: for each pixel, one 64-bit word of depth above an instance and a triangle.
// atomicMax keeps the nearest. Ids follow the scene, not the drawing order, so ties always end the same way.
// Further layers hold the nearest snow cap, and the nearest blended surface.
#ifndef VISIBILITY_GLSL
#define VISIBILITY_GLSL

#include "frame.glsl"

#ifdef WRITES_VISIBILITY
layout(set = 2, binding = 3) restrict buffer Visibility { uint64_t visibility[]; };
#else
layout(set = 2, binding = 3) readonly restrict buffer Visibility { uint64_t visibility[]; };
#endif
layout(set = 2, binding = 4) uniform usamplerBuffer visibility_texels;

const uint OPAQUE_LAYER = 0, CAP_LAYER = 1;
const uint BLENDED_LAYER = SNOW_MODEL == SNOW_NATURAL ? 2 : 1;

// Depths from 2^-31 to 1 differ only in the lowest 28 bits of their floats.
const uint DEPTH_BITS = 28, FARTHEST_DEPTH_BITS = 96u << 23;

uint pixel_index(ivec2 pixel, uint layer) {
    ivec2 size = frame.views[0].size;
    return uint((int(layer) * size.y + pixel.y) * size.x + pixel.x);
}

uint64_t pack_id(uint slot, uint triangle) {
    if (slot < frame.wide_slots) return uint64_t(slot) << frame.wide_bits | triangle;
    uint64_t wide_ids = uint64_t(frame.wide_slots) << frame.wide_bits;
    return wide_ids + (uint64_t(slot - frame.wide_slots) << frame.narrow_bits | triangle);
}

// The slot and the triangle.
uvec2 unpack_id(uint64_t word) {
    uint64_t id = word & ((1ul << frame.id_bits) - 1), wide_ids = uint64_t(frame.wide_slots) << frame.wide_bits;
    bool is_wide = id < wide_ids;
    uint bits = is_wide ? frame.wide_bits : frame.narrow_bits;
    id -= is_wide ? 0ul : wide_ids;
    return uvec2(uint(id >> bits) + (is_wide ? 0 : frame.wide_slots), uint(id) & ((1u << bits) - 1));
}

uint depth_mask() { return ~0u << (frame.id_bits - 32); }

uint64_t pack_visibility(float depth, uint64_t id) {
    uint bits = max(floatBitsToUint(depth), FARTHEST_DEPTH_BITS + 0x10000u);
    uint code = (bits - FARTHEST_DEPTH_BITS) << (32 - DEPTH_BITS);
    return packUint2x32(uvec2(0, code & depth_mask())) | id;
}

// Zero where nothing is.
float unpack_depth(uint64_t word) {
    uint code = unpackUint2x32(word).y & depth_mask();
    return code == 0 ? 0.0 : uintBitsToFloat((code >> (32 - DEPTH_BITS)) + FARTHEST_DEPTH_BITS);
}

uint64_t load_visibility(ivec2 pixel, uint layer) {
    uint index = pixel_index(pixel, layer);
    if (IS_SOFTWARE) {
        uvec4 pair = texelFetch(visibility_texels, int(index / 2));
        return packUint2x32((index & 1u) == 0 ? pair.xy : pair.zw);
    }
    return visibility[index];
}

// What snow_body.comp leaves in the cap layer where the pixel shows the snow's body.
struct SnowBody {
    vec3 normal;
    float below_shell; // the one that casts shadows, in metres
    bool is_in_the_open;
};

uint64_t pack_snow_body(SnowBody it) {
    uint low = packSnorm2x16(it.normal.xy) & ~1u | uint(it.is_in_the_open);
    return packUint2x32(uvec2(low, packHalf2x16(vec2(it.normal.z, it.below_shell))));
}

SnowBody unpack_snow_body(uint64_t word) {
    vec2 last = unpackHalf2x16(unpackUint2x32(word).y);
    return SnowBody(vec3(unpackSnorm2x16(unpackUint2x32(word).x), last.x), last.y, (word & 1ul) != 0);
}

float load_depth(ivec2 pixel) { return unpack_depth(load_visibility(pixel, OPAQUE_LAYER)); }

#endif
