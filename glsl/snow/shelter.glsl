// How much of a point's surroundings lies under something, from depth maps (Ohlsson and Seipel 2004). They serve
// where the blanket has no tile, and for snow that is still on its way. Positions are relative to the camera.
#ifndef SHELTER_GLSL
#define SHELTER_GLSL

#include "passes/depth_maps/cascades.glsl"

layout(set = PASS_SET) uniform usampler2DArray shelter_maps;

// The filter reaches two texels, so a cascade must hold this many around a point.
const float SHELTER_MARGIN = 3.0;
// The map along which the snow falls.
const uint SNOWFALL_MAP = IS_WINDY ? WIND_MAP : SKY_MAP;

// The weights of four texels in a row, for a point `f` of the way from the second to the third.
vec4 cubic_b_spline(float f) {
    float g = 1.0 - f;
    float first = g * g * g / 6.0;
    float second = 2.0 / 3.0 - f * f * (1.0 - f / 2.0);
    float last = f * f * f / 6.0;
    return vec4(first, second, 1.0 - first - second - last, last);
}

// Of the four texels around `corner`. Heights within `1 / per_tolerance` count as equal.
float covered_share(MapPoint point, vec2 corner, vec4 weights, float per_tolerance) {
    vec4 above = map_heights(shelter_maps, point, corner) - max(plane_heights(point, corner), 0.0);
    return dot(weights, clamp(above * per_tolerance - 1.0, 0.0, 1.0));
}

// Filters 4x4 texels. The B-spline hides their stairs.
float shelter_in_map(uint map, vec3 position, vec3 normal) {
    MapPoint point = map_point(find_cascade(map, position, SHELTER_MARGIN), position, normal);
    if (!point.is_inside) return 0.0;
    vec2 corner = floor(point.texel + 0.5);
    vec2 fraction = point.texel + 0.5 - corner;
    vec4 columns = cubic_b_spline(fraction.x);
    vec4 rows = cubic_b_spline(fraction.y);
    float per_tolerance = 1.0 / (0.5 * point.texel_size + 0.25 * length(point.rise));
    return covered_share(point, corner + vec2(-1, -1), gather_weights(columns.xy, rows.xy), per_tolerance)
         + covered_share(point, corner + vec2(1, -1), gather_weights(columns.zw, rows.xy), per_tolerance)
         + covered_share(point, corner + vec2(-1, 1), gather_weights(columns.xy, rows.zw), per_tolerance)
         + covered_share(point, corner + vec2(1, 1), gather_weights(columns.zw, rows.zw), per_tolerance);
}

// A wall hides half of the surroundings at its foot, yet snow reaches it.
float supply_under(float shelter) {
    const float OPEN_AT_A_WALL = 0.48;
    return smoothstep(0.0, OPEN_AT_A_WALL, 1.0 - shelter);
}

// A rough answer from one tap.
float open_sky_share(vec3 position) {
    MapPoint point = map_point(find_cascade(SKY_MAP, position, SHELTER_MARGIN), position, UP);
    vec2 corner = floor(point.texel + 0.5);
    vec4 is_covered = step(point.texel_size, map_heights(shelter_maps, point, corner));
    return point.is_inside ? supply_under(dot(is_covered, bilinear_weights(point.texel + 0.5 - corner))) : 1.0;
}

#endif
