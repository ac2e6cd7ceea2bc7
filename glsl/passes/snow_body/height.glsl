// The height of natural snow over a point of a mesh, as a share of its full height there.
#ifndef HEIGHT_GLSL
#define HEIGHT_GLSL

#include "snow/cap.glsl"
#include "snow/weather.glsl"

// The swells of open ground, with their gradient in yz.
vec3 dunes(vec3 foot, float patch_width) {
    const vec2 FREQUENCY = vec2(0.31, 0.23);
    const float AMPLITUDE = 0.28;
    if (patch_width <= GROUND_WIDTH) return vec3(1, 0, 0);
    vec3 noise = value_noise((foot + frame.world_from_relative).xz * FREQUENCY) * vec3(1, FREQUENCY);
    return noise * AMPLITUDE + vec3(GROUND_HEIGHT_SHARE, 0, 0);
}

// On a wide patch, only snow that lands on the patch itself counts. Open air beside it does not,
// or a floor slab would grow a rim through the facade.
float landed_share(Shelter shelter, float patch_width) {
    const float WIDE_PATCH = 1.0;
    float on_patch = shelter.same_surface / (shelter.same_surface + shelter.covered + 0.02);
    return smoothstep(0.15, 0.6, patch_width > WIDE_PATCH ? on_patch : 1.0 - shelter.covered);
}

// From 0 to 1. Ground snow banks up against walls, and in wind against those that it blows at.
float nearness_of_wall(vec3 foot, vec3 normal, Shelter shelter) {
    const float DRIFT_METRES = 0.8;
    if (!IS_WINDY) return smoothstep(0.0, 0.5, shelter.covered);
    vec3 downwind = -normalize(snow.direction * vec3(1, 0, 1));
    return min(shelter_in_map(SHELTER_MAP, foot + downwind * DRIFT_METRES, normal, 1).covered * 1.3, 1.0);
}

// It is plain if nothing but dunes shapes it.
float height_share(vec3 foot, vec3 normal, float patch_width, out bool is_plain) {
    Weather weather = weather_at(foot, normal, normal, 0.0);
    float share = landed_share(weather.shelter, patch_width) * risen_share(weather);
    float banking = patch_width > GROUND_WIDTH ? nearness_of_wall(foot, normal, weather.shelter) : 0.0;
    is_plain = share > 0.999 && banking < 0.001;
    return share * mix(dunes(foot, patch_width).x, 1.0 + snow.drift, banking);
}

// How that share changes along x and z.
vec2 height_share_gradient(CapVertex at, vec3 foot) {
    const float STRIDE = 0.08;
    vec3 normal = at.surface_normal;
    vec3 shares;
    // A loop keeps one copy of the long function in the shader.
    for (int i = 0; i < 3; i++) {
        vec2 aside = vec2(i == 1, i == 2) * STRIDE;
        vec3 beside = foot + vec3(aside.x, -dot(aside, normal.xz) / normal.y, aside.y);
        bool is_plain;
        shares = vec3(shares.yz, height_share(beside, at.mean_normal, at.width, is_plain));
    }
    return (shares.yz - shares.x) / STRIDE;
}

#endif
