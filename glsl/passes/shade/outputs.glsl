// Where the shade pass writes.
#ifndef SHADE_OUTPUTS_GLSL
#define SHADE_OUTPUTS_GLSL

#include "light/radiance.glsl"
#include "passes/reflections/mirror.glsl"
#include "passes/shade/parameters.glsl"
#include "passes/tone_map/encoding.glsl"

layout(set = PASS_SET, rgba16f) uniform restrict image2DArray radiance_image;
layout(set = PASS_SET, rgba8) uniform writeonly restrict image2D picture;
layout(set = PASS_SET, rgba32f) uniform writeonly restrict image2D normal_and_distance_image;
layout(set = PASS_SET, rgba32f) uniform writeonly restrict image2D snow_cover_and_depth_image;

// One NaN or infinity from a material would spread through the anti-aliasing history.
vec4 finite_color(vec4 color) { return clamp(mix(color, vec4(0), is_nan(color)), -MAX_RADIANCE, MAX_RADIANCE); }

void store_layer(ivec2 pixel, int layer, vec4 color, float alpha) {
    color = finite_color(color);
    if (SHADES_BLENDED) color = mix(imageLoad(radiance_image, ivec3(pixel, layer)), color, alpha);
    imageStore(radiance_image, ivec3(pixel, layer), color);
}

// A blended surface is laid over what is there, by `alpha`.
void store_radiance(ivec2 pixel, Radiance radiance, float alpha) {
    if (WRITES_PICTURE) {
        imageStore(picture, pixel, encode_for_display(finite_color(radiance.lit)));
        return;
    }
    store_layer(pixel, LIT_LAYER, radiance.lit, alpha);
    if (HAS_UNLIT_LAYER) store_layer(pixel, UNLIT_LAYER, radiance.unlit, alpha);
}

void store_mirror(ivec2 pixel, Mirror mirror) {
    if (HAS_REFLECTIONS && !SHADES_BLENDED) mirrors[mirror_index(pixel)] = pack_mirror(mirror);
}

void store_geometry(ivec2 pixel, vec3 normal, float distance_ahead, float snow_cover, float snow_depth) {
    imageStore(normal_and_distance_image, pixel, vec4(normal, distance_ahead));
    imageStore(snow_cover_and_depth_image, pixel, vec4(snow_cover, snow_depth, 0, 0));
}

#endif
