// The snow on a node while it diffuses.
#ifndef BLANKET_PILE_GLSL
#define BLANKET_PILE_GLSL

#include "passes/blanket/region.glsl"

struct Pile {
    vec3 values; // the y of the support, the thickness as a share of the depth, and the warmth
    vec2 slope; // of its footing
    float supply;
};

// Steeper footings hold no snow anyway.
const float MAX_PILE_SLOPE = 4.0;
const float PILE_SLOPE_STEPS = 2047.0;

// The slopes take 12 bits each, under the root of the supply.
uvec4 pack_pile(Pile pile) {
    ivec2 slope = ivec2(round(clamp(pile.slope / MAX_PILE_SLOPE, -1.0, 1.0) * PILE_SLOPE_STEPS)) & 0xFFF;
    uint supply = packUnorm4x8(vec4(0, 0, 0, sqrt(pile.supply)));
    return uvec4(floatBitsToUint(pile.values), supply | slope.y << 12 | slope.x);
}

Pile unpack_pile(uvec4 quad) {
    vec2 slope = vec2(bitfieldExtract(int(quad.w), 0, 12), bitfieldExtract(int(quad.w), 12, 12));
    float root_of_supply = unpackUnorm4x8(quad.w).w;
    slope *= MAX_PILE_SLOPE / PILE_SLOPE_STEPS;
    return Pile(uintBitsToFloat(quad.xyz), slope, root_of_supply * root_of_supply);
}

layout(set = PASS_SET) uniform utexture2DArray piles;

Pile load_pile(Region region, ivec2 column, uint layer) {
    return unpack_pile(texelFetch(piles, atlas_texel(region, column, layer), 0));
}

#endif
