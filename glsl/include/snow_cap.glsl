// The body of natural snow (src/geometry/caps).
//
// A cap is rasterised as a shell at the snow's full height. Where shelter, thaw or thin patches leave
// less, each fragment follows its ray down to the real surface. So a ground of two triangles needs no
// tessellation to have banks and drifts.
#ifndef SNOW_CAP_GLSL
#define SNOW_CAP_GLSL

#include "shelter.glsl"
#include "tables.glsl"

// Patches wider than this, in metres, are ground. Their shell is higher, to leave room for drifts.
const float GROUND_WIDTH = 18.0;

struct CapVertex {
    vec3 position; // on the shell
    vec3 foot; // on the surface beneath
    float full_height; // of the snow here, in the open
    float width;
    vec3 surface_normal;
    vec3 mean_normal;
    vec3 normal; // of the shell
};

float patch_scale(Instance instance) {
    vec3 x = transpose(instance.basis)[0], z = transpose(instance.basis)[2];
    return sqrt(length(cross(x, z)));
}

float shell_factor(float width) { return width > GROUND_WIDTH ? 1.0 + snow.drift : 1.0; }

CapVertex load_cap_vertex(Instance instance, uint index, float material_snow) {
    uvec4 a = cap_vertex_row(2 * index), b = cap_vertex_row(2 * index + 1);
    CapVertex it;
    it.foot = place_point(instance, uintBitsToFloat(a.xyz));
    it.width = uintBitsToFloat(a.w) * patch_scale(instance);
    it.surface_normal = place_normal(instance, b.x);
    it.mean_normal = place_normal(instance, b.y);
    it.full_height = snow_natural_height(snow.depth * material_snow * (1.0 - 0.5 * snow.melt), it.width, it.mean_normal.y);

    // The rim's profile, ring by ring: its height, its bulge, and its normal outward and up.
    uint ring = b.w & 3u;
    vec4 profile = ring == 0 ? vec4(1.0, 0.0, 0.0, 1.0) : ring == 1 ? vec4(0.8, 0.25, 0.78, 0.62)
                 : ring == 2 ? vec4(0.3, 0.33, 0.99, -0.1) : vec4(0.0, 0.0, 0.75, -0.66);
    vec3 outward = unit_or(instance.basis * unpack_direction(b.z) * vec3(1, 0, 1), vec3(0));
    float bulge = float(int(b.w >> 16)) / 256.0;
    // Along a slope the rim follows the surface, so that it hangs over the eaves.
    vec3 onward = outward - vec3(0, dot(outward, it.mean_normal) / max(it.mean_normal.y, 0.5), 0);
    precise vec3 position = it.foot + (vec3(0, profile.x * shell_factor(it.width), 0) + onward * profile.y * bulge) * it.full_height;
    it.position = position;
    it.normal = bulge > 0.0 ? normalize(outward * profile.z + it.surface_normal * profile.w) : it.surface_normal;
    return it;
}

// Snow flattens into colour alone as it gets thinner than a pixel.
float body_fade(float height, float pixel) { return smoothstep(0.5, 1.0, height / pixel); }

// The height of the snow over `foot`, as a share of the full height. `foot` is relative to the camera.
float snow_body(Weather weather, vec3 foot, vec3 normal, float width) {
    // On a wide patch, only snow that lands on the patch itself counts. Open air beside it does not,
    // or a floor slab would grow a rim through the facade.
    float landed = weather.same_surface / (weather.same_surface + weather.covered + 0.02);
    float body = smoothstep(0.1, 0.5, width > 1.0 ? landed : 1.0 - weather.covered);
    float filled = sqrt(min(snow.depth * 10.0, 1.0)) * weather.reached * weather.thaw;
    body *= smoothstep(0.0, 1.0, (filled - 0.2 - 0.62 * weather.pattern) / (0.8 - 0.62 * weather.pattern));
    if (width <= GROUND_WIDTH) return body;

    float nearness_of_wall = min(weather.covered * 2.5, 1.0);
    if (snow.wind > 0.05) {
        vec3 downwind = -normalize(snow.direction * vec3(1, 0, 1));
        nearness_of_wall = min(survey_shelter(foot + downwind * 0.8, normal, 1).x * 1.3, 1.0);
    }
    float dunes = lattice_noise((foot + frame.world_from_relative).xz * vec2(0.31, 0.23)).x;
    return body * mix(0.82 + 0.25 * dunes, 1.0 + snow.drift, nearness_of_wall);
}

float snow_body(vec3 foot, vec3 normal, float width) {
    return snow_body(weather_at(foot, normal, normal, 0.06), foot, normal, width);
}

// Moves `t` from the shell to the snow; false if the ray reaches the surface beneath first.
bool trace_cap(View view, Ray ray, CapVertex at, inout float t) {
    const int STEPS = 6;
    float full_height = at.full_height * body_fade(at.full_height, view.pixel_size * spread_at(view, t));
    vec3 normal = at.surface_normal;
    float climb = dot(ray.direction, normal) / max(normal.y, 0.1);
    vec3 slide = ray.direction - vec3(0, climb, 0);
    float height = dot(at.position - at.foot, normal) / max(normal.y, 0.1);
    float close_enough = 0.01 * at.full_height, longest_step = at.full_height * shell_factor(at.width) / float(STEPS - 2);
    vec3 foot = camera_relative(view, at.foot);
    float last_gap = 0.0, last_step = 0.0;
    if (full_height <= 0.0) return false;

    for (int i = 0; i < STEPS; i++) {
        float snow_height = full_height * snow_body(foot, normal, at.width), gap = height - snow_height;
        if (gap <= close_enough) {
            if (i > 0 && gap < 0.0) t -= last_step * gap / (gap - last_gap);
            return snow_height > 2.0 * close_enough || (i > 0 && gap < -close_enough);
        }
        if (climb >= 0.0) return false;
        if (i == STEPS - 1) {
            t -= gap / climb;
            return snow_height > 2.0 * close_enough;
        }
        last_gap = gap;
        last_step = -min(gap, longest_step) / climb;
        t += last_step, height += last_step * climb, foot += last_step * slide;
    }
    return false;
}

CapVertex mix_cap(CapVertex corners[3], vec3 weights) {
#define MIX_CAP(field) corners[0].field * weights.x + corners[1].field * weights.y + corners[2].field * weights.z
    return CapVertex(MIX_CAP(position), MIX_CAP(foot), MIX_CAP(full_height), corners[0].width,
                     normalize(MIX_CAP(surface_normal)), normalize(MIX_CAP(mean_normal)), normalize(MIX_CAP(normal)));
}

#endif
