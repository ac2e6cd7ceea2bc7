// Lifts a snow cap's vertices off their mesh (src/geometry/caps). The result is a shell at the snow's
// full height; snow_body.comp finds the real surface under it.
#ifndef SNOW_CAP_GLSL
#define SNOW_CAP_GLSL

#include "snow_block.glsl"
#include "snow_formulas.glsl"
#include "tables.glsl"

// Patches wider than this, in metres, are ground, where snow drifts.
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

// The depth that a thaw leaves where it leaves any.
float settled_depth() { return snow.depth * (1.0 - 0.5 * snow.melt); }

// The sun sees the shell itself, so there it is as low as the snow mostly is.
float sun_shell_factor(float width) { return (1.0 - snow.melt) * (width > GROUND_WIDTH ? 0.8 : 1.0); }

float shell_factor(CapVertex it) {
    if (TARGET == TARGET_SUN) return sun_shell_factor(it.width);
    // A shell is seen from outside only, so the room for drifts ends below the eye.
    float eye_height = -dot(it.foot, it.mean_normal) / max(it.mean_normal.y, 0.5);
    float headroom = eye_height > 0.0 ? max(0.95 * eye_height / it.full_height, 0.8) : 2.0;
    return it.width > GROUND_WIDTH ? min(1.0 + snow.drift, headroom) : 1.0;
}

CapVertex load_cap_vertex(Instance instance, uint index, float material_snow) {
    uvec4 a = cap_vertex_row(2 * index), b = cap_vertex_row(2 * index + 1);
    CapVertex it;
    it.foot = place_point(instance, uintBitsToFloat(a.xyz));
    it.width = uintBitsToFloat(a.w) * patch_scale(instance);
    it.surface_normal = place_normal(instance, b.x);
    it.mean_normal = place_normal(instance, b.y);
    it.full_height = snow_natural_height(settled_depth() * material_snow, it.width, it.mean_normal.y);
    if ((b.w & 0xFF00u) != 0) it.full_height *= 0.03;

    // The rim's profile, ring by ring: its height, its bulge, and its normal outward and up.
    uint ring = b.w & 3u;
    vec4 profile = ring == 0 ? vec4(1.0, 0.0, 0.0, 1.0) : ring == 1 ? vec4(0.8, 0.25, 0.78, 0.62)
                 : ring == 2 ? vec4(0.3, 0.33, 0.99, -0.1) : vec4(0.0, 0.0, 0.75, -0.66);
    vec3 outward = unit_or(instance.basis * unpack_direction(b.z) * vec3(1, 0, 1), vec3(0));
    float bulge = float(int(b.w >> 16)) / 256.0;
    if (ring == 1 && bulge == 0.0) profile.x = 1.0;
    // Along a slope the rim follows the surface, so that it hangs over the eaves.
    vec3 onward = outward - vec3(0, dot(outward, it.mean_normal) / max(it.mean_normal.y, 0.5), 0);
    float shell = shell_factor(it);
    vec3 lift = vec3(0, profile.x * shell, 0) + onward * profile.y * bulge * min(shell, 1.0);
    it.position = it.foot + lift * it.full_height;
    // A plain rim shows where snow outgrows a parapet. It is shaded as round, but never as overhanging.
    it.normal = normalize(outward * profile.z + it.surface_normal * max(profile.w, bulge > 0.0 ? -1.0 : 0.1));
    return it;
}

// Snow flattens into colour alone as it gets thinner than a pixel.
float body_fade(float height, float pixel) { return smoothstep(THINNEST_BODY, 1.0, height / pixel); }

#endif
