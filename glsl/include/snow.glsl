// The one header of every material. A material defines
//
//     void surface(SurfaceInput at, inout Surface s)
//
// and lays snow with apply_snow(at, s), or with snow_cover(at, s) and snow_color(at).
#ifndef SNOW_GLSL
#define SNOW_GLSL

#include "material.glsl"
#include "shelter.glsl"

// Where a pixel is.
struct SurfaceInput {
    vec3 position; // world
    vec3 normal; // world, before any normal map
    vec2 uv0;
    vec2 uv1; // world XZ / 32 on a mesh without TEXCOORD_1
    uint instance; // its index in the scene
    float time; // seconds
    float pixel_size; // metres

    // For the functions below.
    uint material_index;
    Material material;
    vec2 uv1_per_x;
    vec2 uv1_per_y;
    float up; // of the noise model
    float baked_shadow;
    vec3 snow_normal; // of natural snow's body
    vec3 relief_normal; // the same, with its fine relief
    Weather weather;
};

// What is there. It arrives filled from the glTF material. Colours are linear.
struct Surface {
    vec3 albedo;
    vec3 normal; // world
    float roughness;
    float metallic;
    vec3 emissive;
    float snow; // the cover, from 0 to 1
    float alpha; // used if the material is blended
    float occlusion; // of sky light; 1 is none
    float translucency; // the share of sunlight that comes through from behind
};

bool overrides_snow(SurfaceInput at, uint what) { return HAS_SNOW_OVERRIDES && (at.material.flags & what) != 0; }

vec4 snow_control(SurfaceInput at) {
    return overrides_snow(at, OWN_SNOW_CONTROL) ? at.material.snow_control : snow.control;
}

// One of the noise model's textures at uv1 * scale: the material's own `map`, or else the global one.
vec3 snow_lookup(SurfaceInput at, sampler2D global, uint map, float scale) {
    Coordinates place = scaled(Coordinates(at.uv1, at.uv1_per_x, at.uv1_per_y), scale);
    if (HAS_SNOW_OVERRIDES) {
        TextureMap own = load_map(at.material_index, map);
        if (is_present(own)) return sample_map(own, place).rgb;
    }
    return textureGrad(global, place.uv, place.per_x, place.per_y).rgb;
}

// How much of the pixel is snow, from 0 to 1.
float snow_cover(SurfaceInput at, Surface s) {
    float cover = 0.0;
    if (SNOW_MODEL == SNOW_NATURAL) {
        Weather weather = at.weather;
        cover = snow_natural_cover(snow.depth, weather.grip * weather.thaw, weather.pattern) * weather.openness;
    } else if (SNOW_MODEL == SNOW_NOISE) {
        vec4 control = snow_control(at);
        float pattern = snow_lookup(at, snow_noise_texture, SNOW_NOISE_MAP, control.x).r
                      * snow_lookup(at, snow_noise_texture, SNOW_NOISE_MAP, control.y).g;
        cover = snow_noise_cover(pattern, at.up, snow.count, control.w);
    } else if (SNOW_MODEL == SNOW_SLOPE) {
        cover = snow_slope_cover(snow.direction, s.normal, snow.level);
    }
    return min(cover * at.material.snow, 1.0);
}

vec3 snow_color(SurfaceInput at) {
    vec3 color = overrides_snow(at, OWN_SNOW_COLOR) ? at.material.snow_color : snow.color;
    if (SNOW_MODEL != SNOW_NOISE || !HAS_SNOW_TEXTURE) return color;
    return color * snow_lookup(at, snow_texture, SNOW_COLOR_MAP, snow_control(at).z);
}

void apply_snow(SurfaceInput at, inout Surface s) {
    s.snow = snow_cover(at, s);
    vec3 color = snow_color(at);
    if (SNOW_MODEL == SNOW_NATURAL) {
        // Where snow would lie but for the thaw, the surface is wet.
        float wet = snow_natural_cover(snow.depth, at.weather.grip, at.weather.pattern) * at.weather.openness
                  * (1.0 - at.weather.thaw) * min(at.material.snow, 1.0);
        s.albedo *= 1.0 - 0.4 * wet;
        s.roughness = mix(s.roughness, min(s.roughness, 0.2), wet);
        s.normal = unit_or(mix(s.normal, at.relief_normal, s.snow), s.normal);
    }
    if (SNOW_MODEL == SNOW_NOISE) {
        float self_shadow = overrides_snow(at, OWN_SELF_SHADOW) ? at.material.self_shadow : snow.self_shadow;
        s.albedo = mix(s.albedo, at.material.base_color.rgb * color, s.snow) * mix(1.0, at.baked_shadow, self_shadow);
    } else {
        s.albedo = mix(s.albedo, color, s.snow);
    }
    s.roughness = mix(s.roughness, 0.65, s.snow);
    s.metallic *= 1.0 - s.snow;
    s.emissive *= 1.0 - s.snow;
    s.alpha = mix(s.alpha, 1.0, s.snow);
    s.occlusion = mix(s.occlusion, 1.0, s.snow);
}

#endif
