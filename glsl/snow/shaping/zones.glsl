// What a zone does at a point.
#ifndef SHAPING_ZONES_GLSL
#define SHAPING_ZONES_GLSL

#include "snow/shaping/tree.glsl"

struct ZoneEffect {
    float inside; // from 0 to 1
    float bank; // likewise
    float clearance; // from where either changes, in metres
};

// `outside` is the distance from the edge, and negative within.
ZoneEffect effect_of_edge(ShaperRow zone, float outside, float blur) {
    float inside = soft_step(-outside, max(zone.feather / 2.0, blur));
    float bank = zone.bank_width > 0.0 ? bump(outside / zone.bank_width) : 0.0;
    return ZoneEffect(inside, bank, max(-outside, outside - zone.bank_width) - zone.feather / 2.0);
}

// How far it is inside, and how high the bank is.
vec2 mask_texel(ShaperRow zone, ivec2 texel) {
    texel = clamp(texel, ivec2(0), ivec2(zone.mask_size) - 1);
    uint index = zone.first_mask_texel + uint(texel.y) * zone.mask_size.x + uint(texel.x);
    vec4 two_texels = unpackUnorm4x8(word_in_quad(shaping_quad(index / 8), index / 2));
    return (index & 1u) == 0 ? two_texels.xy : two_texels.zw;
}

// Its texels were feathered as they were loaded. The sides of its rectangle are edges too.
ZoneEffect effect_of_mask(ShaperRow zone, vec4 diagonal, vec2 point, float blur) {
    vec2 texel = clamp((point - diagonal.xy) / (diagonal.zw - diagonal.xy), 0.0, 1.0) * vec2(zone.mask_size) - 0.5;
    ivec2 first = ivec2(floor(texel));
    vec2 share = texel - vec2(first);
    vec2 upper = mix(mask_texel(zone, first), mask_texel(zone, first + ivec2(1, 0)), share.x);
    vec2 lower = mix(mask_texel(zone, first + ivec2(0, 1)), mask_texel(zone, first + 1), share.x);
    vec2 values = mix(upper, lower, share.y);

    vec2 beyond = max(min(diagonal.xy, diagonal.zw) - point, point - max(diagonal.xy, diagonal.zw));
    ZoneEffect effect = effect_of_edge(zone, length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0), blur);
    float bank = max(values.y * effect.inside, values.x * effect.bank);
    return ZoneEffect(values.x * effect.inside, bank, effect.inside > 0.0 ? 0.0 : effect.clearance);
}

ZoneEffect effect_of_outline(ShaperRow zone, Bearing bearing, float blur) {
    bool is_path = zone.kind == SHAPER_PATH;
    float outside = !is_path && bearing.is_inside ? -bearing.distance : bearing.distance - zone.half_width;
    ZoneEffect effect = effect_of_edge(zone, outside, blur);
    // A path that is blurred by more than its width gets fainter.
    if (is_path) effect.inside *= min(zone.half_width / blur, 1.0);
    return effect;
}

#endif
