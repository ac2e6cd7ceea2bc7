// What the snow body pass leaves in the snow layer, where a pixel shows the snow's body. Elsewhere it leaves 0.
#ifndef BODY_GLSL
#define BODY_GLSL

#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#include "common/math.glsl"

// All but the normal are from 0 to 1.
struct SnowBody {
    vec3 normal;
    float supply; // the share of the snowfall that gets here
    float amount; // the `snow` of the materials around
    float thinness; // of an edge that light can get through
    bool is_ice;
};

uint64_t pack_snow_body(SnowBody body) {
    // This one is never 0, so neither is the word.
    float substance = body.is_ice ? 1.0 : 0.25;
    uint shares = packUnorm4x8(vec4(body.supply, body.amount, body.thinness, substance));
    return packUint2x32(uvec2(pack_direction(body.normal), shares));
}

SnowBody unpack_snow_body(uint64_t word) {
    uvec2 halves = unpackUint2x32(word);
    vec4 shares = unpackUnorm4x8(halves.y);
    return SnowBody(normalize(unpack_direction(halves.x)), shares.x, shares.y, shares.z, shares.w == 1.0);
}

#endif
