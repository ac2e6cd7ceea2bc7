// Shades one layer of the picture with the built-in materials. A pixel of a user's material is queued for
// that material's own dispatch instead (user_material.glsl).
#version 460
#include "common/queue_writer.glsl"
#include "passes/shade/shade_hit.glsl"

#define surface building_surface
#include "materials/building.glsl"
#undef surface
#define surface ground_surface
#include "materials/ground.glsl"
#undef surface
#define surface foliage_surface
#include "materials/foliage.glsl"
#undef surface

// Neighbouring pixels would run every branch anyway. Without branches, the compiler merges what they share.
void surface(SurfaceInput at, inout Surface s) {
    Surface ground = s;
    Surface foliage = s;
    building_surface(at, s);
    ground_surface(at, ground);
    foliage_surface(at, foliage);
    if (snow_input.material.shader == GROUND_SHADER) s = ground;
    if (snow_input.material.shader == FOLIAGE_SHADER) s = foliage;
}

vec3 background_color(ivec2 pixel) {
    if (IS_TRANSPARENT) return vec3(0);
    if (IS_FULL) return sky_radiance(pixel_direction(pixel)) + lamp_glow_at(pixel);
    return SHOW == SHOW_COLOR || SHOW == SHOW_ALBEDO ? shade.background : vec3(0);
}

void shade_background(ivec2 pixel) {
    const float INFINITY = uintBitsToFloat(INFINITY_BITS);
    store_radiance(pixel, Radiance(vec4(background_color(pixel), 0), vec4(0)), 1.0);
    store_mirror(pixel, NO_MIRROR);
    if (WRITES_GEOMETRY) store_geometry(pixel, vec3(0), INFINITY, 0.0, 0.0);
}

// Returns the number of the user's shader that must do it instead, or NONE.
uint shade_pixel(ivec2 pixel) {
    if (!is_in_picture(pixel)) return NONE;
    Word word = word_to_shade(pixel);
    if (word == NO_WORD) {
        if (!SHADES_BLENDED) shade_background(pixel);
        return NONE;
    }
    Hit hit = hit_to_shade(pixel, word);
    uint shader = load_material(material_of(hit.triangle)).shader;
    if (HAS_USER_SHADERS && shader >= FIRST_USER_SHADER) return shader - FIRST_USER_SHADER;
    shade_hit(pixel, hit);
    return NONE;
}

void main() {
    ivec2 pixel = thread_pixel();
    uint user_shader = shade_pixel(pixel);
    for (uint queue = 0; HAS_USER_SHADERS && queue < shade.user_shader_count; queue++) {
        enqueue_together(queue, queue == user_shader, uvec2(pixel), USUAL_GROUP_SIZE);
    }
}
