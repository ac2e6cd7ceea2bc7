// What both rasterisers do with a covered pixel.
#ifndef FRAGMENT_GLSL
#define FRAGMENT_GLSL

#include "decal.glsl"
#include "shelter.glsl"
#include "target.glsl"
#include "triangle.glsl"

// From the sharpest mip level: coarser ones would thin out distant foliage.
float alpha_at(Triangle triangle, Material material, vec3 weights) {
    Coordinates set0 = Coordinates(INTERPOLATE(triangle, uv0, weights), vec2(0), vec2(0));
    Coordinates set1 = Coordinates(INTERPOLATE(triangle, uv1, weights), vec2(0), vec2(0));
    float of_map = HAS_COLOR_MAPS ? sample_map(triangle.surface & SURFACE_MATERIAL, COLOR_MAP, set0, set1).a : 1.0;
    return material.base_color.a * of_map * INTERPOLATE(triangle, color.a, weights);
}

// Whether a snow cap has any snow at this point of its shell. One tap is enough for a shadow.
bool casts_shadow(vec3 position) {
    MapPoint it = map_point(find_cascade(SHELTER_MAP, position, 3.0, 0), position, snow.direction);
    vec2 corner = floor(it.texel + 0.5), f = it.texel + 0.5 - corner;
    vec4 is_covered = step(it.texel_size, map_heights(shelter_maps, it, corner));
    return !it.is_inside || dot(is_covered, gather_weights(vec2(1.0 - f.x, f.x), vec2(1.0 - f.y, f.y))) < 0.5;
}

void write_fragment(View view, Triangle triangle, uint64_t id, ivec2 pixel, float depth) {
    uint layer = KIND == KIND_SNOW_CAP ? CAP_LAYER : OPAQUE_LAYER;
    Ray ray = ray_through(view, vec2(pixel) + 0.5);
    depth = lift_decal(view, depth, triangle.decal_layer, triangle.decal_normal, ray.direction);
    if (KIND == KIND_SNOW_CAP && TARGET == TARGET_SUN) {
        if (!casts_shadow(camera_relative(view, along(ray, distance_at(view, depth))))) return;
    }
    if (KIND == KIND_SEE_THROUGH) {
        if (is_behind(view, pixel, depth)) return;
        Material material = load_material(triangle.surface & SURFACE_MATERIAL);
        float alpha = alpha_at(triangle, material, weights_inside(weights_on_ray(triangle.corners, ray)));
        float least = material.alpha_cutoff;
        // Glass keeps snow out, but lets the sun in.
        if ((material.flags & MATERIAL_BLENDED) != 0) {
            least = TARGET == TARGET_SUN ? 0.6 : 0.01;
            layer = alpha < 0.99 ? BLENDED_LAYER : OPAQUE_LAYER;
        }
        if (alpha < least) return;
    }
    write_depth(view, pixel, depth, id, layer);
}

#endif
