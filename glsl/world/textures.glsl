// Samples the texture atlas, which src/textures fills.
//
// Each mip level of a texture is cut into tiles, which lie anywhere in a few array images, the banks. So the
// sampler can only filter within one tile. Wrapping, choosing a level and mixing two levels are done here.
#ifndef TEXTURES_GLSL
#define TEXTURES_GLSL

#include "world/tables.glsl"

// shared with Rust
const uint MAX_BANKS = 8;
const uint TEXTURE_TILE_SIZE = 512;
const uint TEXTURE_TILE_BORDER = 4;
const uint TEXTURE_TILE_ALIGNMENT = 4;
const uint TILE_WORD_ORIGIN_BITS = 10;
const uint TILE_WORD_PAGE_BITS = 8;
const uint SAMPLER_CLAMP_U = 1;
const uint SAMPLER_CLAMP_V = 2;
const uint SAMPLER_MIRROR_U = 4;
const uint SAMPLER_MIRROR_V = 8;
const uint SAMPLER_MAG_NEAREST = 16;
const uint SAMPLER_MIN_NEAREST = 32;
const uint SAMPLER_MIPMAP_NEAREST = 64;
const uint SAMPLER_NO_MIPMAPS = 128;
// end of shared

// Far past any useful coordinate, and small enough to be squared after it is scaled to texels.
const float MAX_TEXTURE_COORDINATE = 1e9;

// Texture coordinates, and how they change from one pixel to the next.
struct TextureCoordinates {
    vec2 uv;
    vec2 per_x;
    vec2 per_y;
};

struct Texture {
    uint first_word;
    vec2 size; // of the full image, in texels; if memory is short, a mip level takes its place
    uint sampler_bits;
};

// The length and the width of the ellipse that a pixel covers, in texels of the full image.
struct PixelEllipse {
    float major;
    float minor;
};

struct TilePlace {
    uint bank;
    uint page;
    vec2 origin; // of its border, in the page's texels
};

// A binding for each bank, since not every device can index an array of samplers.
#define FOR_EACH_BANK(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)
#define DECLARE_BANK(n) layout(set = WORLD_SET, binding = FIRST_BANK_BINDING + n) uniform sampler2DArray bank_##n;
FOR_EACH_BANK(DECLARE_BANK)

// Here `at` is in texels, not from 0 to 1.
vec4 sample_page(sampler2DArray bank, uint page, TextureCoordinates at) {
    vec2 texel_size = 1.0 / vec2(textureSize(bank, 0).xy);
    return textureGrad(bank, vec3(at.uv * texel_size, int(page)), at.per_x * texel_size, at.per_y * texel_size);
}

vec4 sample_bank(uint bank, uint page, TextureCoordinates at) {
    vec4 color = vec4(0);
#define SAMPLE_BANK(n) if (n < TEXTURE_BANKS && n == bank) color = sample_page(bank_##n, page, at);
    FOR_EACH_BANK(SAMPLE_BANK)
    return color;
}

TilePlace unpack_tile_word(uint word) {
    const uint ORIGIN_MASK = (1u << TILE_WORD_ORIGIN_BITS) - 1;
    const uint PAGE_MASK = (1u << TILE_WORD_PAGE_BITS) - 1;
    const uint PAGE_SHIFT = 2 * TILE_WORD_ORIGIN_BITS;
    const uint BANK_SHIFT = PAGE_SHIFT + TILE_WORD_PAGE_BITS;
    uvec2 origin = (uvec2(word, word >> TILE_WORD_ORIGIN_BITS) & ORIGIN_MASK) * TEXTURE_TILE_ALIGNMENT;
    return TilePlace(word >> BANK_SHIFT, (word >> PAGE_SHIFT) & PAGE_MASK, vec2(ivec2(origin)));
}

ivec2 level_size(Texture texture, int level) {
    return max(ivec2(texture.size) >> level, 1);
}

ivec2 tile_of_texel(ivec2 texel) {
    return ivec2(uvec2(texel) / TEXTURE_TILE_SIZE);
}

// Every level has a grid of words as large as the first level's, so that one read finds a tile.
TilePlace find_texture_tile(Texture texture, int level, ivec2 tile) {
    ivec2 grid = tile_of_texel(level_size(texture, 0) - 1) + 1;
    int index = (level * grid.y + tile.y) * grid.x + tile.x;
    return unpack_tile_word(load_word(texture.first_word + uint(index)));
}

bool sampler_has(Texture texture, uint bits) {
    return (texture.sampler_bits & bits) != 0;
}

// The same point of the texture, from 0 to 1.
vec2 wrap_uv(Texture texture, vec2 uv) {
    bvec2 is_clamped = bvec2(sampler_has(texture, SAMPLER_CLAMP_U), sampler_has(texture, SAMPLER_CLAMP_V));
    bvec2 is_mirrored = bvec2(sampler_has(texture, SAMPLER_MIRROR_U), sampler_has(texture, SAMPLER_MIRROR_V));
    vec2 mirrored = 1.0 - abs(2.0 * fract(uv / 2.0) - 1.0);
    vec2 wrapped = mix(fract(uv), mirrored, is_mirrored);
    return mix(wrapped, clamp(uv, 0.0, 1.0), is_clamped);
}

// Squeezes a pixel's footprint, so that an anisotropic filter reads no further than `room` from its centre.
TextureCoordinates limit_footprint(TextureCoordinates at, vec2 room) {
    const float MIN_REACH = 1e-6;
    vec2 reach = 0.5 * sqrt(at.per_x * at.per_x + at.per_y * at.per_y);
    vec2 squeeze = min(room / max(reach, MIN_REACH), 1.0);
    return TextureCoordinates(at.uv, at.per_x * squeeze, at.per_y * squeeze);
}

// One fetch from one level. `at.uv` is from 0 to 1.
vec4 sample_level(Texture texture, int level, TextureCoordinates at, bool is_nearest) {
    const float HALF_TEXEL = 0.5;
    const float BORDER = float(TEXTURE_TILE_BORDER);
    vec2 size = vec2(level_size(texture, level));
    vec2 position = at.uv * size;
    ivec2 texel = clamp(ivec2(position), ivec2(0), ivec2(size) - 1);
    if (is_nearest) position = vec2(texel) + HALF_TEXEL;

    // Beyond the texture's edge a border holds the opposite edge, which only a repeating texture may read.
    bvec2 has_edges = bvec2(sampler_has(texture, SAMPLER_CLAMP_U | SAMPLER_MIRROR_U),
                            sampler_has(texture, SAMPLER_CLAMP_V | SAMPLER_MIRROR_V));
    position = mix(position, clamp(position, vec2(HALF_TEXEL), size - HALF_TEXEL), has_edges);
    vec2 to_edge = min(position, size - position);
    vec2 room = mix(vec2(BORDER), min(to_edge, BORDER), has_edges) - HALF_TEXEL;

    ivec2 tile = tile_of_texel(texel);
    TilePlace place = find_texture_tile(texture, level, tile);
    vec2 in_tile = position - vec2(tile) * float(TEXTURE_TILE_SIZE);
    TextureCoordinates in_page = TextureCoordinates(place.origin + BORDER + in_tile, vec2(0), vec2(0));
    if (MAX_ANISOTROPY > 1) {
        in_page = limit_footprint(TextureCoordinates(in_page.uv, at.per_x * size, at.per_y * size), room);
    }
    return sample_bank(place.bank, place.page, in_page);
}

PixelEllipse ellipse_of(Texture texture, TextureCoordinates at) {
    vec2 per_x = at.per_x * texture.size;
    vec2 per_y = at.per_y * texture.size;
    float major = sqrt(max(dot(per_x, per_x), dot(per_y, per_y)));
    float area = abs(determinant(mat2(per_x, per_y)));
    return PixelEllipse(major, area / max(major, 1.0));
}

bool needs_anisotropy(Texture texture, PixelEllipse ellipse) {
    const float MIN_ANISOTROPY = 1.05;
    bool is_stretched = ellipse.major > MIN_ANISOTROPY * max(ellipse.minor, 1.0);
    return MAX_ANISOTROPY > 1 && is_stretched && !sampler_has(texture, SAMPLER_MIN_NEAREST | SAMPLER_NO_MIPMAPS);
}

// The level whose texels are `spacing` texels of the full image wide. A fraction lies between two levels.
float level_of_detail(Texture texture, float spacing) {
    if (spacing <= 1.0 || sampler_has(texture, SAMPLER_NO_MIPMAPS)) return 0.0;
    ivec2 size = level_size(texture, 0);
    int last_level = findMSB(max(size.x, size.y));
    float lod = min(log2(spacing), float(last_level));
    return sampler_has(texture, SAMPLER_MIPMAP_NEAREST) ? round(lod) : lod;
}

// Trilinear filtering: a mix of the two levels around `lod`, or just one if it is a whole number.
// lavapipe runs both sides of an `if`, but it does leave a loop that has its test at the end.
vec4 sample_levels(Texture texture, float lod, TextureCoordinates at, bool is_nearest) {
    vec4 color = vec4(0);
    int level = int(lod);
    do {
        float weight = 1.0 - abs(float(level) - lod);
        color += weight * sample_level(texture, level, at, is_nearest);
        level++;
    } while (float(level) <= ceil(lod));
    return color;
}

// Compared as bits, NaN is larger than any number.
vec2 finite_coordinates(vec2 value) {
    const vec2 LIMIT = vec2(MAX_TEXTURE_COORDINATE);
    return mix(LIMIT, value, lessThan(floatBitsToUint(abs(value)), floatBitsToUint(LIMIT)));
}

// What `textureGrad` gives for an ordinary texture. Gradients of zero read the sharpest level.
vec4 sample_texture(Texture texture, TextureCoordinates at) {
    at.uv = wrap_uv(texture, finite_coordinates(at.uv));
    at.per_x = finite_coordinates(at.per_x);
    at.per_y = finite_coordinates(at.per_y);

    PixelEllipse ellipse = ellipse_of(texture, at);
    bool is_magnified = ellipse.major <= 1.0;
    bool is_nearest = sampler_has(texture, is_magnified ? SAMPLER_MAG_NEAREST : SAMPLER_MIN_NEAREST);

    float spacing = ellipse.major;
    if (needs_anisotropy(texture, ellipse)) {
        // The sampler takes several samples along the footprint, so each can come from a sharper level.
        spacing = max(ellipse.minor, ellipse.major / float(MAX_ANISOTROPY));
    } else {
        // Without gradients it takes one.
        at.per_x = vec2(0);
        at.per_y = vec2(0);
    }
    return sample_levels(texture, level_of_detail(texture, spacing), at, is_nearest);
}

#endif
