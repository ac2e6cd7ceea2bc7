// Reads a material's texture maps.
#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL

#include "world/tables.glsl"
#include "world/textures.glsl"

// Both sets of a point's texture coordinates.
struct UvSets {
    TextureCoordinates set0;
    TextureCoordinates set1;
};

// `map` is COLOR_MAP or one of its fellows.
TextureMapRow load_map(uint material, uint map) { return load_texture_map(material * MAPS_PER_MATERIAL + map); }

bool has_texture(TextureMapRow map) { return map.first_word != NONE; }

TextureCoordinates scale_coordinates(TextureCoordinates at, float scale) {
    return TextureCoordinates(at.uv * scale, at.per_x * scale, at.per_y * scale);
}

// The map's own set, after KHR_texture_transform.
TextureCoordinates coordinates_for(TextureMapRow map, UvSets sets) {
    TextureCoordinates at = sets.set0;
    if (HAS_UV1 && map.uv_set != 0) at = sets.set1;
    mat2 basis = mat2(map.uv_basis);
    return TextureCoordinates(basis * at.uv + map.uv_offset, basis * at.per_x, basis * at.per_y);
}

// White for a map without a texture.
vec4 sample_map(TextureMapRow map, TextureCoordinates at) {
    if (!has_texture(map)) return vec4(1);
    return sample_texture(Texture(map.first_word, map.size, map.sampler_bits), at);
}

vec4 sample_map(uint material, uint which, UvSets sets) {
    TextureMapRow map = load_map(material, which);
    return sample_map(map, coordinates_for(map, sets));
}

#endif
