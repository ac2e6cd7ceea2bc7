// Defines the functions that snow.glsl promises to materials.
#ifndef COVER_GLSL
#define COVER_GLSL

#include "snow.glsl"
#include "snow/grain.glsl"
#include "snow/weather.glsl"
#include "world/material.glsl"

// shared with Rust
const uint SNOW_NOISE_TEXTURE_BINDING = 1;
const uint SNOW_TEXTURE_BINDING = 2;
// end of shared

layout(set = SNOW_SET, binding = SNOW_NOISE_TEXTURE_BINDING) uniform sampler2D snow_noise_texture;
layout(set = SNOW_SET, binding = SNOW_TEXTURE_BINDING) uniform sampler2D snow_texture;

const float SNOW_ROUGHNESS = 0.65;

// What these functions know of the pixel beside its SurfaceInput. It is set before surface() runs, and
// is out of a material's reach, so no material can lead them to read outside a table.
struct SnowInput {
    uint material_index;
    MaterialRow material;
    // For the noise model.
    vec2 uv1_per_x;
    vec2 uv1_per_y;
    float up;
    float baked_shadow;
    float paint_share; // what zones and the line leave of its cover, and of the slope model's
    // For the natural model.
    vec3 normal;
    vec3 relief_normal;
    Weather weather;
    Grain grain;
    float max_fill; // 1, or less on leaves
    float holding; // 0 on a texel that is all but clear
    bool is_leaf;
    bool is_ice;
};

SnowInput snow_input;

bool material_overrides(uint flag) { return HAS_SNOW_OVERRIDES && (snow_input.material.flags & flag) != 0; }

vec4 noise_control() {
    return material_overrides(MATERIAL_OWN_SNOW_CONTROL) ? snow_input.material.snow_control : snow.control;
}

// One of the noise model's textures at uv1 * scale: the material's own `map`, or else the global one.
vec3 sample_snow_texture(SurfaceInput at, sampler2D global, uint map, float scale) {
    TextureCoordinates uv1 = TextureCoordinates(at.uv1, snow_input.uv1_per_x, snow_input.uv1_per_y);
    TextureCoordinates place = scale_coordinates(uv1, scale);
    if (HAS_SNOW_OVERRIDES) {
        TextureMapRow own = load_map(snow_input.material_index, map);
        if (has_texture(own)) return sample_map(own, place).rgb;
    }
    return textureGrad(global, place.uv, place.per_x, place.per_y).rgb;
}

float noise_cover(SurfaceInput at) {
    vec4 control = noise_control();
    float first = sample_snow_texture(at, snow_noise_texture, SNOW_NOISE_MAP, control.x).r;
    float second = sample_snow_texture(at, snow_noise_texture, SNOW_NOISE_MAP, control.y).g;
    return snow_noise_cover(first * second, snow_input.up, snow.count, control.w);
}

// From 0 to 1: how deep in a joint the material's maps put the pixel.
float joint_depth(SurfaceInput at, Surface s) {
    const float PER_TILT = 5.0;
    return saturate(PER_TILT * (1.0 - dot(s.normal, at.normal)) + (1.0 - s.occlusion));
}

// Of snow that is `thickness` metres deep. On a material that takes only a share of the snow, it is slush.
float natural_cover(SurfaceInput at, Surface s, float thickness) {
    const float JOINT_PREFERENCE = 0.6;
    // Slush is partly packed snow, and partly a wet film between that.
    const float SLUSH_CONTRAST = 0.62;
    // The pattern is seldom far from a half. Stretched, it gives light and heavy slush a grain too.
    const float SLUSH_STRETCH = 2.8;
    // Half and half, crisp patches would look like camouflage.
    const float SLUSH_SOFTNESS = 0.4;
    // What sifts in under a roof is partly an even powder.
    const float FRINGE_POWDER = 0.6;
    Grain grain = snow_input.grain;
    float fill = snow_natural_fill(thickness) * snow_input.weather.grip * snow_input.max_fill;
    float amount = min(packed_amount(snow_input.material.snow, snow_input.weather.packing), 1.0);
    float softening = SLUSH_SOFTNESS * smoothstep(0.18, 0.4, min(amount, 1.0 - amount));
    if (amount < 1.0) grain = Grain(0.5 + (grain.pattern - 0.5) * SLUSH_STRETCH, grain.softness + softening);
    float pattern = saturate(grain.pattern - JOINT_PREFERENCE * joint_depth(at, s));
    float cover = snow_natural_threshold(fill * amount, pattern, grain.softness);
    if (snow_input.max_fill == 1.0) {
        cover = mix(cover, fill * amount, FRINGE_POWDER * (1.0 - snow_input.weather.supply));
    }
    if (amount < 1.0) cover = mix(fill * amount, cover, SLUSH_CONTRAST);
    return cover * snow_input.holding;
}

float snow_cover(SurfaceInput at, Surface s) {
    if (SNOW_MODEL == SNOW_NATURAL) return natural_cover(at, s, snow_input.weather.unmelted);
    float cover = 0.0;
    if (SNOW_MODEL == SNOW_NOISE) cover = noise_cover(at);
    if (SNOW_MODEL == SNOW_SLOPE) cover = snow_slope_cover(snow.direction, s.normal, snow.level);
    return min(cover * snow_input.material.snow * snow_input.paint_share, 1.0);
}

vec3 snow_color(SurfaceInput at) {
    vec3 color = material_overrides(MATERIAL_OWN_SNOW_COLOR) ? snow_input.material.snow_color : snow.color;
    if (SNOW_MODEL != SNOW_NOISE || !HAS_SNOW_TEXTURE) return color;
    return color * sample_snow_texture(at, snow_texture, SNOW_COLOR_MAP, noise_control().z);
}

// Where snow has thawed or been trodden to slush, the surface is wet: darker and glossier.
void apply_meltwater(inout Surface s) {
    const float WET_DARKENING = 0.4;
    // Paving takes a film of water and mirrors. What is quite matte, such as grass, soaks it up.
    const vec2 WET_ROUGHNESS = vec2(0.2, 0.5);
    const vec2 SEALED_AND_POROUS = vec2(0.8, 0.95);
    const float SLUSH_WETNESS = 0.5;
    Weather weather = snow_input.weather;
    float thawed = snow_natural_fill(weather.settled) * (1.0 - weather.unmelted / max(weather.settled, 1e-6));
    float amount = snow_input.material.snow;
    float trodden = amount > 0.0 && amount < 1.0 ? SLUSH_WETNESS * snow_natural_fill(weather.settled) : 0.0;
    float wetness = max(thawed * min(amount, 1.0), trodden) * weather.grip * snow_input.holding;
    s.albedo *= 1.0 - WET_DARKENING * wetness;
    float porosity = smoothstep(SEALED_AND_POROUS.x, SEALED_AND_POROUS.y, s.roughness);
    float wet_roughness = min(s.roughness, mix(WET_ROUGHNESS.x, WET_ROUGHNESS.y, porosity));
    s.roughness = mix(s.roughness, wet_roughness, wetness);
}

vec3 noise_model_albedo(Surface s, vec3 color) {
    bool has_own = material_overrides(MATERIAL_OWN_SELF_SHADOW);
    float self_shadow = has_own ? snow_input.material.self_shadow : snow.self_shadow;
    vec3 snowy = mix(s.albedo, snow_input.material.base_color.rgb * color, s.snow);
    return snowy * mix(1.0, snow_input.baked_shadow, self_shadow);
}

// An icicle is clearer and glossier than snow.
void freeze(inout Surface s) {
    const vec3 ICE_TINT = vec3(0.62, 0.76, 0.86);
    const float ICE_ROUGHNESS = 0.12;
    s.albedo *= ICE_TINT;
    s.roughness = ICE_ROUGHNESS;
}

void apply_snow(SurfaceInput at, inout Surface s) {
    s.snow = snow_cover(at, s);
    vec3 color = snow_color(at);
    if (SNOW_MODEL == SNOW_NATURAL) {
        apply_meltwater(s);
        s.normal = normalize_or(mix(s.normal, snow_input.relief_normal, s.snow), s.normal);
    }
    s.albedo = SNOW_MODEL == SNOW_NOISE ? noise_model_albedo(s, color) : mix(s.albedo, color, s.snow);
    s.roughness = mix(s.roughness, SNOW_ROUGHNESS, s.snow);
    s.metallic *= 1.0 - s.snow;
    s.emissive *= 1.0 - s.snow;
    s.alpha = mix(s.alpha, 1.0, s.snow);
    s.occlusion = mix(s.occlusion, 1.0, s.snow);
    if (SNOW_MODEL == SNOW_NATURAL && IS_MELTING && snow_input.is_ice) freeze(s);
}

#endif
