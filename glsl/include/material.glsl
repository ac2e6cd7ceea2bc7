// Materials and their textures (src/render/tables/materials.rs, textures.rs).
#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL

#include "tables.glsl"

#define WORLD_SET 1
#define FIRST_BANK_BINDING 24
const uint MAX_ANISOTROPY = IS_SOFTWARE ? 1u : 8u;
uint texture_word(uint index) { return word_of(material_row(index / 4), index); }
#include "../world/textures.glsl"

const uint MATERIAL_ROWS = 20;
const uint MATERIAL_MASKED = 1, MATERIAL_BLENDED = 2, MATERIAL_UNLIT = 4;
const uint OWN_SNOW_COLOR = 8, OWN_SNOW_CONTROL = 16, OWN_SELF_SHADOW = 32;
const uint COLOR_MAP = 0, METALLIC_ROUGHNESS_MAP = 1, NORMAL_MAP = 2, OCCLUSION_MAP = 3, EMISSIVE_MAP = 4,
           SNOW_NOISE_MAP = 5, SNOW_COLOR_MAP = 6;
// Users' shaders are numbered after the built-in ones.
const uint BUILDING_SHADER = 0, GROUND_SHADER = 1, FOLIAGE_SHADER = 2, FIRST_USER_SHADER = 3;

struct Material {
    vec4 base_color;
    float snow;
    float alpha_cutoff;
    uint flags;
    uint shader;
    vec3 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float self_shadow;
    vec3 snow_color;
    vec4 snow_control;
};

Material load_material(uint index) {
#define MATERIAL_ROW(row) uintBitsToFloat(material_row(index * MATERIAL_ROWS + row))
    uvec4 b = material_row(index * MATERIAL_ROWS + 1);
    vec4 c = MATERIAL_ROW(2), d = MATERIAL_ROW(3);
    return Material(MATERIAL_ROW(0), uintBitsToFloat(b.x), uintBitsToFloat(b.y), b.z, b.w,
                    c.xyz, c.w, d.x, d.y, d.z, d.w, MATERIAL_ROW(4).xyz, MATERIAL_ROW(5));
}

#define Coordinates TextureCoordinates

Coordinates scaled(Coordinates at, float scale) {
    return Coordinates(at.uv * scale, at.per_x * scale, at.per_y * scale);
}

struct TextureMap {
    mat2 basis;
    vec2 offset;
    vec2 size;
    uint bits; // from the lowest: present, set 1, eight for the sampler, and the first word
};

TextureMap load_map(uint material, uint map) {
    uint row = material * MATERIAL_ROWS + 6 + 2 * map;
    uvec4 b = material_row(row + 1);
    vec2 size = vec2(ivec2(b.z & 0xFFFFu, b.z >> 16));
    return TextureMap(mat2(uintBitsToFloat(material_row(row))), uintBitsToFloat(b.xy), size, b.w);
}

bool is_present(TextureMap map) { return (map.bits & 1u) != 0; }

Coordinates coordinates_for(TextureMap map, Coordinates set0, Coordinates set1) {
    Coordinates at = set0;
    if (HAS_UV1 && (map.bits & 2u) != 0) at = set1;
    return Coordinates(map.basis * at.uv + map.offset, map.basis * at.per_x, map.basis * at.per_y);
}

// White for a map that is not there.
vec4 sample_map(TextureMap map, Coordinates at) {
    if (!is_present(map)) return vec4(1);
    return sample_texture(Texture(map.bits >> 10, map.size, map.bits >> 2 & 255u), at);
}

vec4 sample_map(uint material, uint which, Coordinates set0, Coordinates set1) {
    TextureMap map = load_map(material, which);
    return sample_map(map, coordinates_for(map, set0, set1));
}

#endif
