// What both rasterisers do with a covered pixel.
#ifndef FRAGMENT_GLSL
#define FRAGMENT_GLSL

#include "target.glsl"
#include "triangle.glsl"

// From the sharpest mip level: coarser ones would thin out distant foliage.
float alpha_at(Triangle triangle, Material material, vec3 weights) {
    Coordinates set0 = Coordinates(INTERPOLATE(triangle, uv0, weights), vec2(0), vec2(0));
    Coordinates set1 = Coordinates(INTERPOLATE(triangle, uv1, weights), vec2(0), vec2(0));
    float of_map = HAS_COLOR_MAPS ? sample_map(triangle.surface & SURFACE_MATERIAL, COLOR_MAP, set0, set1).a : 1.0;
    return material.base_color.a * of_map * INTERPOLATE(triangle, color.a, weights);
}

void write_fragment(View view, Triangle triangle, uint64_t id, ivec2 pixel, float depth) {
    uint layer = OPAQUE_LAYER;
    if (KIND != KIND_SOLID) {
        if (is_behind(view, pixel, depth)) return;
        Ray ray = ray_through(view, vec2(pixel) + 0.5);
        vec3 weights = weights_inside(weights_on_ray(triangle.corners, ray));
        if (KIND == KIND_SNOW_CAP) {
            float t = distance_at(view, depth);
            CapVertex at = mix_cap(triangle.cap, weights);
            // On a huge triangle the ray knows the position better than the weights do.
            vec3 correction = along(ray, t) - at.position;
            at.position += correction, at.foot += correction;
            if (!trace_cap(view, ray, at, t)) return;
            depth = min(depth, depth_at(view, t));
        } else {
            Material material = load_material(triangle.surface & SURFACE_MATERIAL);
            float alpha = alpha_at(triangle, material, weights), least = material.alpha_cutoff;
            // Glass keeps snow out, but lets the sun in.
            if ((material.flags & MATERIAL_BLENDED) != 0) {
                least = TARGET == TARGET_SUN ? 0.6 : 0.01;
                layer = alpha < 0.99 ? BLENDED_LAYER : OPAQUE_LAYER;
            }
            if (alpha < least) return;
        }
    }
    write_depth(view, pixel, depth, id, layer);
}

#endif
