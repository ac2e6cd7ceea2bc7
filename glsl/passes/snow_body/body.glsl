// What the snow body pass leaves in the cap layer, where a pixel shows the snow's body. Elsewhere it leaves 0.
#ifndef BODY_GLSL
#define BODY_GLSL

#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

struct SnowBody {
    vec3 normal;
    float below_shell; // the one that casts shadows, in metres
    bool is_in_the_open;
};

uint64_t pack_snow_body(SnowBody body) {
    uint low = packSnorm2x16(body.normal.xy) & ~1u | uint(body.is_in_the_open);
    uint high = packHalf2x16(vec2(body.normal.z, body.below_shell));
    return packUint2x32(uvec2(low, high));
}

SnowBody unpack_snow_body(uint64_t word) {
    uvec2 halves = unpackUint2x32(word);
    vec2 high = unpackHalf2x16(halves.y);
    return SnowBody(vec3(unpackSnorm2x16(halves.x), high.x), high.y, (halves.x & 1u) != 0);
}

#endif
