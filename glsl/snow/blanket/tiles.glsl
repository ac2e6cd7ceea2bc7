// The tiles of the blanket that a frame uses, and their nodes.
#ifndef BLANKET_TILES_GLSL
#define BLANKET_TILES_GLSL

#include "common/frame.glsl"
#include "generated/row_readers.glsl"
#include "snow/blanket/grid.glsl"

// shared with Rust
// Each level has twice the spacing of the one before.
struct BlanketTileRow {
    ivec2 index;
    uint level; // NO_TILE in a free place of the hash table
    uint slot; // its layer of the images
};

const uint NO_TILE = 0xFFFFFFFFu;
const uint TILE_HASH_X = 0x9E3779B1u;
const uint TILE_HASH_Z = 0x85EBCA77u;
const uint TILE_HASH_LEVEL = 0xC2B2AE3Du;
// A lookup finds a tile that is this many levels coarser than suits its pixels.
const uint COARSER_LEVELS_TRIED = 2;

// Tiles are culled in blocks of one layer's nodes.
const uint BLANKET_BLOCK_COLUMNS = 8;
const uint BLANKET_BLOCK_ROWS = 16;
const uint BLANKET_LAYER_BLOCKS = BLANKET_BLOCK_COLUMNS * BLANKET_BLOCK_ROWS;
const uint BLANKET_TILE_BLOCKS = BLANKET_LAYER_BLOCKS * BLANKET_LAYERS;

// No snow is deeper than this many times `snow.depth`.
const float MAX_DEPTH_SHARE = 8.0;

layout(set = PASS_SET) uniform BlanketBlock {
    vec2 grid_offset; // keeps nodes off the round numbers at which walls stand
    float finest_spacing; // of level 0
    float scale; // 1, or less in a model too small for lengths in metres
    uint tile_count; // the table starts with them
    uint hash_bits; // a hash table of them follows
    uint min_level;
    float pixels_per_cell; // at most
    float max_pixel_size; // no tile lies where pixels are larger
} blanket;
// end of shared

const int BLANKET_BLOCK_WIDTH = BLANKET_NODES / int(BLANKET_BLOCK_COLUMNS);
const int BLANKET_BLOCK_HEIGHT = BLANKET_NODES / int(BLANKET_BLOCK_ROWS);

layout(set = PASS_SET) uniform usamplerBuffer blanket_tiles;
// In these three, a tile's layers stand below one another.
layout(set = PASS_SET) uniform utexture2DArray settled_nodes;
layout(set = PASS_SET) uniform utexture2DArray node_details;
layout(set = PASS_SET) uniform utexture2DArray surface_nodes;

uvec4 blanket_tile_quad(uint index) { return texelFetch(blanket_tiles, int(index)); }

BlanketTileRow load_blanket_tile(uint index) { READ_BlanketTileRow(blanket_tile_quad, index) }

float spacing_of(uint level) { return blanket.finest_spacing * float(1 << level); }

// The size of the camera's pixels at a relative position. It does not change as the camera turns.
float pixel_size_around(vec3 position) {
    // In metres. Callers divide by the result, also for a box that holds the camera.
    const float MIN_DISTANCE = 1e-6;
    return frame.camera.pixel_size * (HAS_ORTHOGRAPHIC_CAMERA ? 1.0 : max(length(position), MIN_DISTANCE));
}

// The scene's x and z of a column, but for the grid's offset. It is exact, so neighbouring tiles agree.
vec2 column_in_scene(BlanketTileRow tile, ivec2 column) {
    return vec2(tile.index * BLANKET_CELLS + column - BLANKET_MARGIN) * spacing_of(tile.level);
}

vec3 node_position(View view, BlanketTileRow tile, ivec2 column, float height) {
    vec2 plan = column_in_scene(tile, column);
    precise vec3 position = relative_to(view, vec3(plan.x, height, plan.y));
    position.xz += blanket.grid_offset;
    return position;
}

// A node's column within its tile, and in z its layer.
#define Node ivec3

ivec3 node_texel(uint slot, Node node) { return ivec3(node.x, node.y + node.z * BLANKET_NODES, slot); }

// What stays the same while the snow deepens and melts.
struct NodeTraits {
    uint links; // the linked layer in each direction, in two bits
    uint layer_count;
    float supply; // the share of the snowfall that gets here
    float amount; // the material's `snow`, up to 1; 0 where no snow can lie
    bool is_lowest_floor; // that takes snow, and that someone could walk on
    bool is_near_shapes; // of zones and marks; only a SurfaceNode knows
};

// From the lowest bit: 8 of links, 2 of layer count, the two flags, and in the upper half a byte for each share.
uint pack_traits(NodeTraits traits) {
    uint shares = packUnorm4x8(vec4(0, 0, sqrt(traits.supply), traits.amount));
    uint flags = uint(traits.is_near_shapes) << 11 | uint(traits.is_lowest_floor) << 10;
    return shares | flags | traits.layer_count << 8 | traits.links;
}

NodeTraits unpack_traits(uint word) {
    vec4 shares = unpackUnorm4x8(word);
    bvec2 flags = notEqual(uvec2(word) >> uvec2(10, 11) & 1u, uvec2(0));
    return NodeTraits(word & 0xFFu, word >> 8 & 3u, shares.z * shares.z, shares.w, flags.x, flags.y);
}

uint linked_layer(NodeTraits traits, uint direction) { return traits.links >> (2 * direction) & 3u; }

bool is_linked(NodeTraits traits, uint direction) { return linked_layer(traits, direction) != NO_LAYER; }

// Bit 2 * direction is set for each that has no link.
uint unlinked_directions(NodeTraits traits) { return traits.links & traits.links >> 1 & 0x55u; }

// The node itself where there is no link.
Node follow_link(Node node, NodeTraits traits, uint direction) {
    Node next = Node(node.xy + step_toward(direction), linked_layer(traits, direction));
    return is_linked(traits, direction) ? next : node;
}

// The snow on a node before any melt. Lengths that are shares are shares of `snow.depth`.
struct SettledNode {
    float support; // the y of the surface under the snow, or NO_SURFACE
    float thickness_share;
    float smoothing_share; // how far the snow levels that surface: up in a hollow, down on a bump
    float warmth;
    float headroom; // up to the next surface, in metres
    NodeTraits traits;
};

uvec4 pack_settled(SettledNode node) {
    uint shares = packSnorm2x16(vec2(node.thickness_share / MAX_DEPTH_SHARE, node.smoothing_share));
    uint warmth_and_headroom = packUnorm2x16(vec2(node.warmth, 0)) | packHalf2x16(vec2(0, node.headroom));
    return uvec4(floatBitsToUint(node.support), shares, warmth_and_headroom, pack_traits(node.traits));
}

SettledNode load_settled(uint slot, Node node) {
    uvec4 quad = texelFetch(settled_nodes, node_texel(slot, node), 0);
    vec2 shares = unpackSnorm2x16(quad.y);
    return SettledNode(uintBitsToFloat(quad.x), shares.x * MAX_DEPTH_SHARE, shares.y, unpackUnorm2x16(quad.z).x,
                       unpackHalf2x16(quad.z).y, unpack_traits(quad.w));
}

uvec2 load_borders(uint slot, Node node) { return texelFetch(node_details, node_texel(slot, node), 0).xy; }

// The two halves of the id of the triangle under a node.
uvec2 load_support_id(uint slot, Node node) { return texelFetch(node_details, node_texel(slot, node), 0).zw; }

// The snow on a node as it is now.
struct SurfaceNode {
    float top; // its y
    vec2 slope; // without any shaping, unless it is baked
    float lift; // over the support; negative where there is no body
    vec2 lift_slope;
    NodeTraits traits;
};

const float MAX_LIFT_SLOPE = 2.0;

uvec4 pack_surface(SurfaceNode node) {
    uint lift = packHalf2x16(vec2(node.lift, 0)) | packSnorm4x8(vec4(0, 0, node.lift_slope / MAX_LIFT_SLOPE));
    return uvec4(floatBitsToUint(node.top), packHalf2x16(node.slope), lift, pack_traits(node.traits));
}

SurfaceNode load_surface(uint slot, Node node) {
    uvec4 quad = texelFetch(surface_nodes, node_texel(slot, node), 0);
    return SurfaceNode(uintBitsToFloat(quad.x), unpackHalf2x16(quad.y), unpackHalf2x16(quad.z).x,
                       unpackSnorm4x8(quad.z).zw * MAX_LIFT_SLOPE, unpack_traits(quad.w));
}

// False if the frame has no such tile.
bool find_tile(ivec2 index, uint level, out BlanketTileRow tile) {
    uint hash = uint(index.x) * TILE_HASH_X + uint(index.y) * TILE_HASH_Z + level * TILE_HASH_LEVEL;
    uint place = hash >> (32 - blanket.hash_bits);
    while (true) {
        tile = load_blanket_tile(blanket.tile_count + place);
        if (tile.level == NO_TILE) return false;
        if (tile.level == level && tile.index == index) return true;
        place = (place + 1) & (1u << blanket.hash_bits) - 1;
    }
}

// The tile over a relative position. It is most likely of the level that suits the pixels there.
bool find_tile_at(vec3 position, out BlanketTileRow tile) {
    const float MAX_LIKELY_LEVEL = 24.0;
    float pixel_size = pixel_size_around(position);
    float suitable = log2(max(pixel_size * blanket.pixels_per_cell / blanket.finest_spacing, 1.0));
    uint likely_level = max(uint(min(suitable, MAX_LIKELY_LEVEL)), blanket.min_level);
    uint levels_below = likely_level - blanket.min_level;
    bool may_exist = blanket.tile_count > 0 && pixel_size <= blanket.max_pixel_size;
    uint tries = may_exist ? 1 + levels_below + COARSER_LEVELS_TRIED : 0;
    vec2 plan = position.xz + frame.camera.eye.xz - blanket.grid_offset;
    for (uint i = 0; i < tries; i++) {
        uint level = i <= levels_below ? likely_level - i : blanket.min_level + i;
        if (find_tile(ivec2(floor(plan / (spacing_of(level) * float(BLANKET_CELLS)))), level, tile)) return true;
    }
    return false;
}

// Where a relative position is among a tile's columns.
vec2 place_in_tile(BlanketTileRow tile, vec3 position) {
    vec2 place = (position - node_position(frame.camera, tile, ivec2(0), 0.0)).xz / spacing_of(tile.level);
    return clamp(place, 0.0, float(BLANKET_NODES) - 1.01);
}

#endif
