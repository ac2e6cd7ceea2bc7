// The surfaces that a region's nodes lie on.
#ifndef BLANKET_SUPPORTS_GLSL
#define BLANKET_SUPPORTS_GLSL

#include "passes/blanket/region.glsl"

// The headroom of layer 0. A 16-bit float can hold it.
const float OPEN_SKY = 60000.0;
// Faces steeper than this hold nothing, unless the snow buries them: 60 degrees.
const float MIN_SUPPORT_NORMAL_Y = 0.5;

struct Support {
    float height;
    vec2 slope;
    float headroom;
    float amount; // the material's `snow`; 0 if it is bare or too steep
    bool is_steep; // or seen from behind
    float firmness; // 1, or less on a bridge over a gap that is almost too wide
    uint layer_count; // of its column
    uint captured; // the index of its word
    uint traced_layer; // the layer under which its borders were traced, in that word's column; or NO_LAYER
};

const Support NO_SUPPORT = Support(NO_SURFACE, vec2(0), OPEN_SKY, 0.0, false, 1.0, 0, 0, 0);
const float FIRMNESS_STEPS = 31.0;

// Where the fields of a packed support's last word start. `captured` is below them.
const uint TRACED_LAYER_SHIFT = 22;
const uint LAYER_COUNT_SHIFT = 24;
const uint STEEP_SHIFT = 26;
const uint FIRMNESS_SHIFT = 27;

uvec4 pack_support(Support support) {
    uint bits = support.captured | support.traced_layer << TRACED_LAYER_SHIFT | support.layer_count << LAYER_COUNT_SHIFT
              | uint(support.is_steep) << STEEP_SHIFT | uint(support.firmness * FIRMNESS_STEPS) << FIRMNESS_SHIFT;
    return uvec4(floatBitsToUint(support.height), packHalf2x16(support.slope),
                 packHalf2x16(vec2(support.headroom, support.amount)), bits);
}

// Layers beyond a column's count are never written.
layout(set = PASS_SET) uniform utexture2DArray supports;

Support load_support(Region region, ivec2 column, uint layer) {
    uvec4 quad = texelFetch(supports, atlas_texel(region, column, layer), 0);
    vec2 headroom_and_amount = unpackHalf2x16(quad.z);
    bool is_steep = (quad.w >> STEEP_SHIFT & 1u) != 0;
    float firmness = float(int(quad.w >> FIRMNESS_SHIFT)) / FIRMNESS_STEPS;
    uint layer_count = quad.w >> LAYER_COUNT_SHIFT & 3u;
    uint captured = quad.w & (1u << TRACED_LAYER_SHIFT) - 1;
    uint traced_layer = quad.w >> TRACED_LAYER_SHIFT & 3u;
    return Support(uintBitsToFloat(quad.x), unpackHalf2x16(quad.y), headroom_and_amount.x, headroom_and_amount.y,
                   is_steep, firmness, layer_count, captured, traced_layer);
}

// How much it would rise toward a column `offset` metres away.
float rise_over(Support support, vec2 offset) { return dot(support.slope, offset); }

// How far `to` stands above `from`, beyond what their slopes explain. So a ridge or a valley has no step.
float step_between(Support from, Support to, vec2 offset) {
    float rise = to.height - from.height;
    vec2 explained = vec2(rise_over(from, offset), rise_over(to, offset));
    return rise - clamp(rise, min(explained.x, explained.y), max(explained.x, explained.y));
}

#endif
