// Shades one hit: material, snow, light. The includer supplies surface().
#ifndef SHADE_HIT_GLSL
#define SHADE_HIT_GLSL

#define MIRROR_ACCESS writeonly
#include "passes/blended/layers.glsl"
#include "passes/shade/debug_colors.glsl"
#include "passes/shade/lighting.glsl"
#include "passes/shade/outputs.glsl"

// The pixel's word in the layer that this dispatch shades.
Word word_to_shade(ivec2 pixel) {
    return SHADES_BLENDED ? load_blended(pixel, this_dispatch.blended_layer) : load_visibility(pixel, OPAQUE_LAYER);
}

Hit hit_to_shade(ivec2 pixel, Word word) {
    if (SHADES_BLENDED) return find_hit(pixel, word, NO_WORD);
    return find_opaque_hit(pixel, word);
}

// The share of the pixel that shows its albedo as it is. Snow is lit even on an unlit material.
float unlit_share(Surface s) {
    return HAS_UNLIT_MATERIALS && (snow_input.material.flags & MATERIAL_UNLIT) != 0 ? 1.0 - s.snow : 0.0;
}

// The colour of every picture but a `full` one.
vec3 plain_color(Hit hit, Surface s) {
    if (SHOW == SHOW_SNOW) return vec3(s.snow);
    if (SHOW == SHOW_NORMAL) return s.normal * 0.5 + 0.5;
    if (SHOW == SHOW_DEPTH) return depth_color(hit);
    if (SHOW == SHOW_LOD) return level_color(hit);
    if (SHOW == SHOW_ALBEDO || SHADING == SHADING_UNLIT) return s.albedo;
    vec3 lambert = s.albedo * (shade.ambient + shade.sun_color * max(dot(s.normal, frame.sun), 0.0));
    return mix(lambert, s.albedo, unlit_share(s));
}

Radiance radiance_of(ivec2 pixel, Hit hit, SurfaceInput at, Surface s) {
    if (!IS_FULL) return Radiance(vec4(plain_color(hit, s), 1), vec4(0));
    float unlit = unlit_share(s);
    Mirror mirror;
    vec3 lit = surface_radiance(pixel, hit, at, s, mirror);
    mirror.share *= 1.0 - unlit;
    store_mirror(pixel, mirror);
    return Radiance(vec4(lit * (1.0 - unlit), 1), vec4(s.albedo, 1) * unlit);
}

// How far the slope model has lifted the point.
float slope_snow_depth(Hit hit) {
    vec3 unmoved = place_point(hit.instance, INTERPOLATE(hit.triangle.vertices, position, hit.at.weights));
    return (hit.triangle.corners * hit.at.weights).y - unmoved.y;
}

// Far away, natural snow flattens into colour, but it is no less deep for that.
float natural_snow_depth(Hit hit) {
    const float WIDE_PATCH = 1e9;
    bool has_full_body = hit.is_snow_body && body_fade(snow.depth, pixel_size_around(hit.position)) == 1.0;
    if (has_full_body) return thickness_of_body(hit.position.y - hit.foot.y);
    float level_thickness = snow_input.weather.unmelted;
    if (hit.is_snow_body) {
        level_thickness = snow.depth * hit.body.supply * (1.0 - snow.melt);
        level_thickness *= share_above_line(hit.foot + frame.world_from_relative);
        level_thickness = shape_snow(spot_at(hit.foot, true, hit.pixel_size / 2.0), level_thickness).thickness;
    }
    return snow_natural_height(level_thickness * snow_input.material.snow, WIDE_PATCH, hit.face_normal.y);
}

// In vertical metres.
float snow_depth_at(Hit hit) {
    if (SNOW_MODEL == SNOW_NATURAL) return max(natural_snow_depth(hit), 0.0);
    if (SNOW_MODEL == SNOW_SLOPE) return max(slope_snow_depth(hit), 0.0);
    return 0.0;
}

void shade_hit(ivec2 pixel, Hit hit) {
    mat3 normals = corner_normals(hit);
    TextureCoordinates uv1 = snow_coordinates(hit);
    SurfaceInput at = describe_position(hit, normals, uv1);
    snow_input = describe_snow(hit, at, normals, uv1);
    Surface s = gltf_surface(hit, at, snow_input.material);
    if (SHADES_BLENDED && this_dispatch.blended_layer == EXACT_LAYERS) {
        vec4 tail = load_tail_color(pixel);
        s.albedo = tail.rgb;
        s.alpha = tail.a;
    }

    surface(at, s);

    // A picture of data, such as normals, is not blended: the nearest surface has the pixel.
    float alpha = IS_DATA || is_nan(s.alpha) ? 1.0 : saturate(s.alpha);
    store_radiance(pixel, radiance_of(pixel, hit, at, s), alpha);
    if (WRITES_GEOMETRY) {
        store_geometry(pixel, s.normal, dot(hit.position, frame.camera.forward), s.snow, snow_depth_at(hit));
    }
}

#endif
