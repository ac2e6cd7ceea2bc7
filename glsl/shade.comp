// Shades one layer (STEP) of the visibility buffer: material, snow, light.
//
// This shader holds the built-in materials, and queues each pixel of a user's material. Compiled again
// with USER_MATERIAL, it holds that material alone and works through its queue.
#version 460
#include "snow.glsl"

#ifdef USER_MATERIAL
#include "user material"
#else
#define surface building_surface
#include "materials/building.glsl"
#undef surface
#define surface ground_surface
#include "materials/ground.glsl"
#undef surface
#define surface foliage_surface
#include "materials/foliage.glsl"
#undef surface

void surface(SurfaceInput at, inout Surface s) {
    // Neighbouring pixels would run every branch anyway. Without branches, the compiler merges what they share.
    Surface ground = s, foliage = s;
    building_surface(at, s);
    ground_surface(at, ground);
    foliage_surface(at, foliage);
    if (at.material.shader == GROUND_SHADER) s = ground;
    if (at.material.shader == FOLIAGE_SHADER) s = foliage;
}
#endif

#include "queue_worker.glsl"
#include "impostor.glsl"
#include "lighting.glsl"
#include "picture.glsl"

const bool IS_BLENDED_LAYER = STEP == 1;

// Blue at full detail, through green to red; impostors are magenta.
vec3 level_color(Hit hit) {
    if (is_impostor(frame.views[0], hit.instance, hit.shape)) return vec3(0.8, 0.1, 0.8);
    float level = 0.0;
    for (uint i = 1; i < hit.shape.level_count; i++) {
        level += float(load_cluster(level_row(hit.shape.first_level + i).x).first_triangle <= hit.number);
    }
    vec3 hue = clamp(1.5 - abs(min(level, 6.0) * 0.6 - vec3(3, 1.8, 0.4)), 0.02, 1.0);
    return hue * (0.7 + 0.3 * random_fractions(uvec3(hit.number / CLUSTER_TRIANGLES, 0, 0)).x);
}

vec3 shown_color(ivec2 pixel, Hit hit, SurfaceInput at, Surface s) {
    if (SHOW == SHOW_SNOW) return vec3(s.snow);
    if (SHOW == SHOW_NORMAL) return s.normal * 0.5 + 0.5;
    float nearness = max(1.0 - sqrt(dot(hit.position, frame.views[0].forward) / frame.farthest), 0.0);
    if (SHOW == SHOW_DEPTH) return vec3(nearness * nearness);
    if (SHOW == SHOW_LOD) return level_color(hit) * (0.65 + 0.35 * dot(hit.face, frame.sun));
    if (SHOW == SHOW_ALBEDO || SHADING == SHADING_UNLIT) return s.albedo;
    if (SHADING == SHADING_LAMBERT) {
        vec3 lit = s.albedo * (frame.ambient + frame.sun_color * max(dot(s.normal, frame.sun), 0.0));
        return (at.material.flags & MATERIAL_UNLIT) != 0 ? mix(s.albedo, lit, s.snow) : lit;
    }
    vec3 lit = tone_map(light_surface(pixel, hit, at, s));
    return (at.material.flags & MATERIAL_UNLIT) != 0 ? mix(s.albedo, lit, s.snow) : lit;
}

vec3 background_color(ivec2 pixel) {
    vec3 direction = normalize(ray_through(frame.views[0], vec2(pixel) + 0.5).direction);
    if (IS_FULL) return tone_map(sky_color(direction, snow.fall));
    return SHOW == SHOW_COLOR || SHOW == SHOW_ALBEDO ? frame.background : vec3(0);
}

void store(ivec2 pixel, vec3 color) {
    if (NEEDS_RESOLVE) imageStore(shaded_image, pixel, vec4(color, 1));
    else imageStore(final_image, pixel, vec4(IS_DATA ? color : encode_srgb(color), 1));
}

void shade(ivec2 pixel) {
    uint64_t word = load_visibility(pixel, IS_BLENDED_LAYER ? BLENDED_LAYER : OPAQUE_LAYER);
    if (IS_BLENDED_LAYER && word <= load_visibility(pixel, OPAQUE_LAYER)) return;
    vec3 color;
    if (word == 0ul) {
        color = background_color(pixel);
    } else {
        bool may_be_snow_body = SNOW_MODEL == SNOW_NATURAL && !IS_BLENDED_LAYER;
        Hit hit = find_hit(pixel, word, may_be_snow_body ? load_visibility(pixel, CAP_LAYER) : 0ul);
#ifndef USER_MATERIAL
        uint shader = load_material(hit.triangle.surface & SURFACE_MATERIAL).shader;
        if (HAS_USER_SHADERS && shader >= FIRST_USER_SHADER) {
            enqueue_mixed(shader - FIRST_USER_SHADER + QUEUE_COUNT, uvec2(pixel), LANES);
            return;
        }
#endif
        SurfaceInput at = surface_input(hit);
        Surface s = gltf_surface(hit, at);
        surface(at, s);
        color = shown_color(pixel, hit, at, s);
        // One NaN from a material would spread through the anti-aliasing history.
        color = mix(color, vec3(0), isnan(color));
        if (IS_BLENDED_LAYER && !IS_DATA) {
            color = mix(imageLoad(shaded_image, pixel).rgb, color, clamp(s.alpha, 0.0, 1.0));
        }
    }
    store(pixel, color);
}

void main() {
#ifdef USER_MATERIAL
    uint queue = QUEUE_COUNT + this_round.phase, index = group_index() * LANES + LANE;
    if (index < queue_length(queue)) shade(ivec2(queue_entry(queue, index)));
#else
    ivec2 pixel = pixel_of_lane(gl_WorkGroupID.xy, LANE, LANES);
    if (all(lessThan(pixel, frame.views[0].size))) shade(pixel);
#endif
}
