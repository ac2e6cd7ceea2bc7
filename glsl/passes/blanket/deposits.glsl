// What lands on a region's nodes, as it is handed from one pass to the next.
#ifndef BLANKET_DEPOSITS_GLSL
#define BLANKET_DEPOSITS_GLSL

#include "passes/blanket/links.glsl"

struct Deposit {
    vec2 slope; // of its footing
    float hold; // the share of the depth that stays, by the material, the slope and the width
    vec3 weather; // from 0 to 1 each: openness to snowfall, drift and warmth
    uint links;
};

const float MAX_HOLD = 4.0;

uvec4 pack_deposit(Deposit deposit) {
    uint hold_and_openness = packUnorm2x16(vec2(deposit.hold / MAX_HOLD, deposit.weather.x));
    return uvec4(packHalf2x16(deposit.slope), hold_and_openness, packUnorm2x16(deposit.weather.yz), deposit.links);
}

layout(set = PASS_SET) uniform utexture2DArray deposits;

Deposit load_deposit(Region region, ivec2 column, uint layer) {
    uvec4 quad = texelFetch(deposits, atlas_texel(region, column, layer), 0);
    vec2 hold_and_openness = unpackUnorm2x16(quad.y);
    vec3 weather = vec3(hold_and_openness.y, unpackUnorm2x16(quad.z));
    return Deposit(unpackHalf2x16(quad.x), hold_and_openness.x * MAX_HOLD, weather, quad.w);
}

#endif
