// What both rasterisers do with a covered pixel.
#ifndef FRAGMENT_GLSL
#define FRAGMENT_GLSL

#include "passes/raster/target.glsl"
#define BLENDED_ACCESS
#include "passes/blended/layers.glsl"
#include "passes/raster/decal.glsl"
#include "passes/raster/primitive.glsl"
#include "snow/shelter.glsl"

// Glass keeps snow out, but lets the sun in unless it is this opaque.
const float MIN_SHADOW_ALPHA = 0.6;

// From the sharpest mip level: coarser ones would thin out distant foliage.
vec4 base_color_in_pixel(View view, Triangle triangle, ivec2 pixel) {
    vec3 weights = clamp_barycentrics(barycentrics_on_ray(triangle.corners, pixel_ray(view, pixel)));
    return base_color_at(triangle, Barycentrics(weights, vec3(0), vec3(0)));
}

// The alpha from which a see-through material is drawn into this target.
float min_alpha(MaterialRow material) {
    if ((material.flags & MATERIAL_BLENDED) == 0) return material.alpha_cutoff;
    if (TARGET == TARGET_SUN_MAP) return MIN_SHADOW_ALPHA;
    return TARGET == TARGET_SHELTER_MAP ? CLEAR_ALPHA : OPAQUE_ALPHA;
}

// Sorts a word into the pixel's exact layers. Returns the one that falls off their end, or 0.
uint64_t insert_into_layers(ivec2 pixel, uint64_t word) {
    for (uint layer = 0; layer < EXACT_LAYERS && word != 0ul; layer++) {
        uint64_t was_there = atomicMax(blended_layers[pixel_index(pixel, layer)], word);
        word = was_there < word ? was_there : word;
    }
    return word;
}

void add_to_tail(View view, ivec2 pixel, uint64_t word) {
    TriangleId id = unpack_id(word);
    Instance instance = load_instance(view, id.slot);
    Triangle triangle = fetch_triangle(instance, load_shape(instance.shape), id.number);
    vec4 color = clamp(base_color_in_pixel(view, triangle, pixel), vec4(0), vec4(1, 1, 1, OPAQUE_ALPHA));
    uvec4 sums = uvec4(vec4(color.rgb, 1) * thickness_from_alpha(color.a) * TAIL_SCALE + 0.5);
    atomicMax(blended_tail[pixel_index(pixel, TAIL_NEAREST)], word);
    atomicAdd(blended_tail[pixel_index(pixel, TAIL_RED_GREEN)], packUint2x32(sums.xy));
    atomicAdd(blended_tail[pixel_index(pixel, TAIL_BLUE_THICKNESS)], packUint2x32(sums.zw));
}

// The opaque picture is finished by now.
void write_blended_fragment(View view, Triangle triangle, uint64_t id, ivec2 pixel, float depth) {
    uint64_t word = pack_visibility(depth, id);
    if (!is_in_depth_range(depth) || word <= load_visibility(pixel, OPAQUE_LAYER)) return;
    float alpha = base_color_in_pixel(view, triangle, pixel).a;
    if (!(alpha >= CLEAR_ALPHA && alpha < OPAQUE_ALPHA)) return;
    uint64_t displaced = insert_into_layers(pixel, word);
    if (displaced != 0ul) add_to_tail(view, pixel, displaced);
}

bool passes_alpha_test(View view, Triangle triangle, ivec2 pixel) {
    return base_color_in_pixel(view, triangle, pixel).a >= min_alpha(load_material(material_of(triangle)));
}

// A cap's shell casts a shadow only where there is snow in it.
bool is_shell_filled(View view, ivec2 pixel, float depth) {
    return is_open_to_snowfall(camera_relative(view, position_at(view, pixel, depth)));
}

void write_fragment(View view, Primitive primitive, uint64_t id, ivec2 pixel, float depth) {
    depth = lift_decal(view, pixel, depth, primitive.decal_layer, primitive.normal);
    if (TARGET == TARGET_BLENDED_LAYERS) {
        write_blended_fragment(view, primitive.triangle, id, pixel, depth);
        return;
    }
    if (CLUSTER_KIND == CLUSTER_SEE_THROUGH) {
        if (is_behind(view, pixel, depth) || !passes_alpha_test(view, primitive.triangle, pixel)) return;
    }
    if (CLUSTER_KIND == CLUSTER_SNOW_CAP && TARGET == TARGET_SUN_MAP) {
        if (!is_shell_filled(view, pixel, depth)) return;
    }
    write_depth(view, pixel, depth, id, CLUSTER_KIND == CLUSTER_SNOW_CAP ? CAP_LAYER : OPAQUE_LAYER);
}

#endif
