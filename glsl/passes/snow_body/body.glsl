// What the snow body pass leaves in the snow layer, where a pixel shows the snow's body. Elsewhere it leaves 0.
#ifndef BODY_GLSL
#define BODY_GLSL

#include "common/math.glsl"
#include "passes/visibility/word.glsl"

// All but the normal are from 0 to 1.
struct SnowBody {
    vec3 normal;
    float supply; // the share of the snowfall that gets here
    float amount; // the `snow` of the materials around
    float thinness; // of an edge that light can get through
    bool is_ice;
};

Word pack_snow_body(SnowBody body) {
    // Snow too gets a byte above 0, since a word of 0 means no body.
    float substance = body.is_ice ? 1.0 : 0.25;
    uint shares = packUnorm4x8(vec4(body.supply, body.amount, body.thinness, substance));
    return Word(pack_direction(body.normal), shares);
}

SnowBody unpack_snow_body(Word word) {
    vec4 shares = unpackUnorm4x8(word.y);
    return SnowBody(normalize(unpack_direction(word.x)), shares.x, shares.y, shares.z, shares.w == 1.0);
}

#endif
