// How much of a point's surroundings lies under something, from depth maps along the snow's direction
// (Ohlsson and Seipel 2004). Positions are relative to the camera.
#ifndef SHELTER_GLSL
#define SHELTER_GLSL

#include "snow_block.glsl"
#include "common/noise.glsl"
#include "passes/depth_maps/cascades.glsl"

layout(set = PASS_SET) uniform usampler2DArray shelter_maps;

// The filter reaches two texels, so a cascade must hold this many around a point.
const float SHELTER_MARGIN = 3.0;

// Shares of the surroundings.
struct Shelter {
    float covered; // by something higher
    float same_surface; // that are the point's own plane
};

const Shelter IN_THE_OPEN = Shelter(0.0, 1.0);

// The weights of four texels in a row, for a point `f` of the way from the second to the third.
vec4 cubic_b_spline(float f) {
    float g = 1.0 - f;
    float first = g * g * g / 6.0;
    float second = 2.0 / 3.0 - f * f * (1.0 - f / 2.0);
    float last = f * f * f / 6.0;
    return vec4(first, second, 1.0 - first - second - last, last);
}

// Adds the four texels around `corner`. Heights within `1 / per_tolerance` count as equal.
void add_shelter(MapPoint point, vec2 corner, vec4 weights, float per_tolerance, inout Shelter shelter) {
    vec4 map = map_heights(shelter_maps, point, corner);
    vec4 plane = plane_heights(point, corner);
    shelter.covered += dot(weights, clamp((map - max(plane, 0.0)) * per_tolerance - 1.0, 0.0, 1.0));
    shelter.same_surface += dot(weights, clamp(2.0 - abs(map - plane) * per_tolerance, 0.0, 1.0));
}

// Filters 4x4 texels. The B-spline hides their stairs.
Shelter filter_shelter(MapPoint point) {
    if (!point.is_inside) return IN_THE_OPEN;
    vec2 corner = floor(point.texel + 0.5);
    vec2 fraction = point.texel + 0.5 - corner;
    vec4 columns = cubic_b_spline(fraction.x);
    vec4 rows = cubic_b_spline(fraction.y);
    float per_tolerance = 1.0 / (0.5 * point.texel_size + 0.25 * length(point.rise));
    Shelter shelter = Shelter(0.0, 0.0);
    add_shelter(point, corner + vec2(-1, -1), gather_weights(columns.xy, rows.xy), per_tolerance, shelter);
    add_shelter(point, corner + vec2(1, -1), gather_weights(columns.zw, rows.xy), per_tolerance, shelter);
    add_shelter(point, corner + vec2(-1, 1), gather_weights(columns.xy, rows.zw), per_tolerance, shelter);
    add_shelter(point, corner + vec2(1, 1), gather_weights(columns.zw, rows.zw), per_tolerance, shelter);
    return shelter;
}

// `map` is SHELTER_MAP or MELT_MAP. A `coarser` cascade looks further around.
Shelter shelter_in_map(uint map, vec3 position, vec3 normal, uint coarser) {
    return filter_shelter(map_point(find_cascade(map, position, SHELTER_MARGIN, coarser), position, normal));
}

// How far gusts carry snow aside, in texels.
vec2 gust_offset(Cascade cascade, vec3 position) {
    const float MAX_EDDY_SIZE = 0.3;
    const mat2 TURN = mat2(0.8, 0.6, -0.6, 0.8);
    float eddy_size = min(cascade.texel_size, MAX_EDDY_SIZE);
    vec3 world = position + frame.world_from_relative;
    vec2 plan = TURN * (world.xz + world.y * vec2(0.5, 0.6)) / eddy_size;
    vec2 gust = 0.8 * value_noise(plan * 0.19).yz + 0.3 * value_noise(plan.yx * 0.83).yz;

    // Along the wind, gusts would carry snow through the foot of a wall.
    const float ALONG_WIND_DAMPING = 0.65;
    vec2 windward = normalize_or(vec3(cascade.texel_x.y, cascade.texel_y.y, 0), vec3(0)).xy;
    gust -= ALONG_WIND_DAMPING * windward * dot(gust, windward);
    return gust * (smoothstep(0.05, 0.4, snow.wind) * eddy_size / cascade.texel_size);
}

// Shelter from falling snow. Gusts scatter it, so a lee has a ragged edge and not the map's stairs.
Shelter shelter_from_snowfall(vec3 position, vec3 normal) {
    Cascade cascade = find_cascade(SHELTER_MAP, position, SHELTER_MARGIN, 0);
    MapPoint point = map_point(cascade, position, normal);
    if (IS_WINDY) {
        vec2 gust = gust_offset(cascade, position);
        point.texel += gust;
        point.height += dot(point.rise, gust);
    }
    return filter_shelter(point);
}

// A rough answer from one tap.
bool is_open_to_snowfall(vec3 position) {
    Cascade cascade = find_cascade(SHELTER_MAP, position, SHELTER_MARGIN, 0);
    MapPoint point = map_point(cascade, position, snow.direction);
    vec2 corner = floor(point.texel + 0.5);
    vec4 is_covered = step(point.texel_size, map_heights(shelter_maps, point, corner));
    return !point.is_inside || dot(is_covered, bilinear_weights(point.texel + 0.5 - corner)) < 0.5;
}

#endif
