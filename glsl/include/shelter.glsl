// How much natural snow reaches a point and stays there, from depth maps along the snow's direction
// (Ohlsson and Seipel 2004). Rasterising snow caps and shading both ask this, so they agree.
#ifndef SHELTER_GLSL
#define SHELTER_GLSL

#include "cascades.glsl"
#include "maths.glsl"
#include "snow_block.glsl"
#include "snow_formulas.glsl"

layout(set = 2, binding = 8) uniform usampler2DArray shelter_maps;

// The shares of the surroundings that are covered by something higher, and that are this very surface.
vec2 survey(MapPoint it) {
    if (!it.is_inside) return vec2(0, 1);
    // Cubic B-spline weights hide the texels' stairs.
    vec2 corner = floor(it.texel + 0.5), f = it.texel + 0.5 - corner, g = 1.0 - f;
    vec2 w0 = g * g * g / 6.0, w3 = f * f * f / 6.0;
    vec2 w1 = 2.0 / 3.0 - f * f * (1.0 - f / 2.0), w2 = 1.0 - w0 - w1 - w3;
    vec4 columns = vec4(w0.x, w1.x, w2.x, w3.x), rows = vec4(w0.y, w1.y, w2.y, w3.y);
    float per_tolerance = 1.0 / (0.5 * it.texel_size + 0.25 * length(it.rise));
    vec2 shares = vec2(0);
#define SURVEY_QUARTER(offset, weights) { \
        vec4 map = map_heights(shelter_maps, it, corner + offset), plane = plane_heights(it, corner + offset); \
        shares.x += dot(weights, clamp((map - max(plane, 0.0)) * per_tolerance - 1.0, 0.0, 1.0)); \
        shares.y += dot(weights, clamp(2.0 - abs(map - plane) * per_tolerance, 0.0, 1.0)); }
    SURVEY_QUARTER(vec2(-1, -1), gather_weights(columns.xy, rows.xy))
    SURVEY_QUARTER(vec2(1, -1), gather_weights(columns.zw, rows.xy))
    SURVEY_QUARTER(vec2(-1, 1), gather_weights(columns.xy, rows.zw))
    SURVEY_QUARTER(vec2(1, 1), gather_weights(columns.zw, rows.zw))
    return shares;
}

// Positions are relative to the camera.
vec2 survey_map(uint map, vec3 position, vec3 normal, uint coarser) {
    return survey(map_point(find_cascade(map, position, 3.0, coarser), position, normal));
}

// The same for falling snow. Gusts scatter it, so a lee has a ragged edge and not the map's stairs.
vec2 survey_shelter(vec3 position, vec3 normal) {
    Cascade cascade = find_cascade(SHELTER_MAP, position, 3.0, 0);
    MapPoint it = map_point(cascade, position, normal);
    if (IS_WINDY) {
        float eddy = min(it.texel_size, 0.3);
        vec3 world = position + frame.world_from_relative;
        vec2 plan = mat2(0.8, 0.6, -0.6, 0.8) * (world.xz + world.y * vec2(0.5, 0.6)) / eddy;
        vec2 gust = 0.8 * lattice_noise(plan * 0.19).yz + 0.3 * lattice_noise(plan.yx * 0.83).yz;
        // Along the wind, they would carry snow through the foot of a wall.
        vec2 windward = unit_or(vec3(cascade.texel_x.y, cascade.texel_y.y, 0), vec3(0)).xy;
        gust -= 0.65 * windward * dot(gust, windward);
        gust *= smoothstep(0.05, 0.4, snow.wind) * eddy / it.texel_size;
        it.texel += gust, it.height += dot(it.rise, gust);
    }
    return survey(it);
}

// Where first snow settles and where a thaw bites, from 0 to 1. Detail under `blur` metres is left out.
float snow_pattern(vec3 world, vec3 face, float blur) {
    // Seen from above, a wall would be a line; its pattern is tipped over.
    vec2 tip = face.y >= 0.35 ? vec2(0.12, 0.16) : abs(face.x) > abs(face.z) ? vec2(1, 0) : vec2(0, 1);
    vec2 plan = world.xz + world.y * tip;
    const mat2 TURN = mat2(0.8, 0.6, -0.6, 0.8);
    vec3 sharpness = clamp(2.0 - 2.0 * blur * vec3(0.37, 1.9, 8.3), 0.0, 1.0), octaves = vec3(0.5);
    if (sharpness.x > 0.0) octaves.x = lattice_noise(plan * 0.37).x;
    if (sharpness.y > 0.0) octaves.y = lattice_noise(TURN * plan * 1.9).x;
    if (sharpness.z > 0.0) octaves.z = lattice_noise(plan * TURN * 8.3).x;
    return clamp(0.5 + dot((octaves - 0.5) * sharpness, vec3(0.75, 0.5, 0.3)), 0.0, 1.0);
}

// What the weather does at a point, whatever its material.
struct Weather {
    float covered; // these two are from survey
    float same_surface;
    float pattern;
    float grip;
    float openness; // to falling snow
    float thaw;
};

// `face` is the triangle's own normal, and `normal` the smooth one.
Weather weather_at(vec3 position, vec3 face, vec3 normal, float blur) {
    // Smooth normals round off the snow line, but must not move it from a roof onto a wall.
    normal.y = clamp(normal.y, face.y - 0.06, face.y + 0.06);
    // Snow that only grazes a surface, or comes from behind it, does not land on it.
    float grip = snow_natural_grip(snow.direction, normal) * smoothstep(-0.05, 0.1, dot(face, snow.direction));
    if (grip <= 0.0) return Weather(0.0, 1.0, 0.5, 0.0, 1.0, 1.0);
    vec2 shares = survey_shelter(position, face);
    // Deep snow in the open hides the pattern, and that is most snow.
    bool is_patchy = snow.depth < 0.1 || IS_MELTING || grip < 1.0 || shares.x > 0.5;
    float pattern = is_patchy ? snow_pattern(position + frame.world_from_relative, face, blur) : 0.5, thaw = 1.0;
    if (IS_MELTING) {
        float sunlight = smoothstep(0.0, 0.8, dot(normal, frame.sun)) * smoothstep(-0.05, 0.05, frame.sun.y);
        sunlight *= 1.0 - survey_map(MELT_MAP, position, face, 0).x;
        thaw = snow_natural_thaw(snow.melt, sunlight, normal.y, pattern);
    }
    // A wall hides half of the surroundings at its foot, yet snow reaches it. The fringe lies further in.
    float openness = pow(smoothstep(0.0, 0.48, 1.0 - shares.x) + 1e-12, 0.35 + 0.6 * pattern);
    return Weather(shares.x, shares.y, pattern, grip, openness, thaw);
}

#endif
