// What both rasterisers do with a covered pixel.
#ifndef FRAGMENT_GLSL
#define FRAGMENT_GLSL

#include "passes/raster/target.glsl"
#define BLENDED_ACCESS
#include "passes/blended/layers.glsl"
#include "passes/raster/primitive.glsl"
#include "passes/blanket/capture.glsl"

// Glass keeps snow out, but lets the sun in unless it is this opaque.
const float MIN_SHADOW_ALPHA = 0.6;

vec4 base_color_in_pixel(View view, Triangle triangle, ivec2 pixel) {
    vec3 weights = clamp_barycentrics(barycentrics_on_ray(triangle.corners, pixel_ray(view, pixel)));
    return sharp_base_color(triangle, weights);
}

// The alpha from which a see-through material is drawn into this target.
float min_alpha(Triangle triangle) {
    MaterialRow material = load_material(material_of(triangle));
    if ((material.flags & MATERIAL_BLENDED) == 0) return material.alpha_cutoff;
    if (TARGET == TARGET_SUN_MAP) return MIN_SHADOW_ALPHA;
    if (IS_DEPTH_MAP) return has_alpha_map(triangle.flags) ? FAINT_ALPHA : CLEAR_ALPHA;
    return OPAQUE_ALPHA;
}

// Sorts a word into the pixel's exact layers. Returns the one that falls off their end, or 0.
Word insert_into_layers(ivec2 pixel, Word word) {
    for (uint layer = 0; layer < EXACT_LAYERS && word != NO_WORD; layer++) {
        word = lesser_word(ATOMIC_MAX_WORD(blended_layers[pixel_index(pixel, layer)], word), word);
    }
    return word;
}

void add_to_tail(View view, ivec2 pixel, Word word) {
    ATOMIC_MAX_WORD(blended_tail[pixel_index(pixel, TAIL_NEAREST)], word);
    if (writes_high_halves()) return;
    TriangleId id = unpack_id(word);
    Instance instance = load_instance(view, id.slot);
    Triangle triangle = fetch_triangle(instance, load_shape(instance.shape), id.number);
    vec4 color = clamp(base_color_in_pixel(view, triangle, pixel), vec4(0), vec4(1, 1, 1, OPAQUE_ALPHA));
    uvec4 sums = uvec4(vec4(color.rgb, 1) * thickness_from_alpha(color.a) * TAIL_SCALE + 0.5);
    ATOMIC_ADD_HALVES(blended_tail[pixel_index(pixel, TAIL_RED_GREEN)], sums.xy);
    ATOMIC_ADD_HALVES(blended_tail[pixel_index(pixel, TAIL_BLUE_THICKNESS)], sums.zw);
}

// The opaque picture is finished by now, so what it hides is left out.
void write_blended_fragment(View view, Triangle triangle, Word id, ivec2 pixel, float depth) {
    Word word = pack_visibility(depth, id);
    if (!is_in_depth_range(depth) || !is_less(load_visibility(pixel, OPAQUE_LAYER), word)) return;
    float alpha = base_color_in_pixel(view, triangle, pixel).a;
    if (!(alpha >= CLEAR_ALPHA && alpha < OPAQUE_ALPHA)) return;
    Word displaced = insert_into_layers(pixel, word);
    // A layer that was still waiting for its low half gives up no surface.
    bool was_waiting = WRITES_HALVES && !writes_high_halves() && displaced.x == 0 && displaced != word;
    if (displaced != NO_WORD && !was_waiting) add_to_tail(view, pixel, displaced);
}

bool passes_alpha_test(View view, Triangle triangle, ivec2 pixel) {
    if (DRAWS_INTO_ATTACHMENTS && (triangle.flags & TRIANGLE_SEE_THROUGH) == 0) return true;
    return base_color_in_pixel(view, triangle, pixel).a >= min_alpha(triangle);
}

// The view's eye is at a height of zero.
void capture_fragment(View view, Primitive primitive, Word id, ivec2 pixel, float depth) {
    Region region = batch.regions[view.layer];
    float height = float(primitive.decal_layer) * region.decal_lift - distance_at(view, depth);
    if (is_in_depth_range(depth)) capture_surface(region, pixel, height, id, primitive.is_cut_out);
}

void write_fragment(View view, Primitive primitive, Word id, ivec2 pixel, float depth) {
    if (!IS_SNOW) depth = lift_decal(view, depth, primitive.decal_offset);
    if (TARGET == TARGET_BLENDED_LAYERS) {
        write_blended_fragment(view, primitive.triangle, id, pixel, depth);
        return;
    }
    if (CLUSTER_KIND == CLUSTER_SEE_THROUGH) {
        if (is_behind(view, pixel, depth) || !passes_alpha_test(view, primitive.triangle, pixel)) return;
    }
    if (TARGET == TARGET_BLANKET_LAYERS) capture_fragment(view, primitive, id, pixel, depth);
    else write_depth(view, pixel, depth, id, LAYER_OF_KIND);
}

#endif
