// Smooths deposits along z for the last time, and keeps the result in the region's tile.
#version 460
#include "snow_block.glsl"
#include "snow_formulas.glsl"
#include "common/workgroup.glsl"
#include "passes/blanket/capture.glsl"
#include "passes/blanket/smoothing.glsl"
#include "passes/blanket/supports.glsl"
#include "snow/blanket/tiles.glsl"

layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray made_settled_nodes;
layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray made_node_details;

// Those that the surface is meshed across, and that stay within the tile.
uint meshed_links(uint links, ivec2 in_tile) {
    uint meshed = 0;
    for (uint direction = 0; direction < DIRECTIONS; direction++) {
        Link link = unpack_link(links, direction);
        ivec2 next = in_tile + step_toward(direction);
        bool is_kept = link.strength >= MIN_MESHED_STRENGTH && all(lessThan(uvec2(next), uvec2(BLANKET_NODES)));
        meshed |= (is_kept ? link.layer : NO_LAYER) << (2 * direction);
    }
    return meshed;
}

// Under a roof, the snow begins as a fringe that thickens until it covers the ground. From there it rises: the roof's
// edge is only half open, yet the ground has most of its snow.
float supply_from(Region region, float openness) {
    // The faintest tail is cut off, this share of the radius from its end.
    const float TAIL = 0.14;
    const float FULL_OPENNESS = 0.99;
    const float MAX_FRINGE_SUPPLY = 0.5;
    // Openness starts as half the square of that share.
    float fringe_end = TAIL + region.fringe / region.shelter_radius;
    float in_fringe = saturate((sqrt(2.0 * openness) - TAIL) / (fringe_end - TAIL));
    float covering_openness = fringe_end * fringe_end / 2.0;
    float in_body = saturate((openness - covering_openness) / (FULL_OPENNESS - covering_openness));
    float fringe_supply = SNOW_COVERING_DEPTH / max(snow.depth, SNOW_COVERING_DEPTH / MAX_FRINGE_SUPPLY);
    return mix(in_body * (2.0 - in_body), sqrt(in_fringe), fringe_supply);
}

// The snow on a node that lies in a wall would show on both of its sides.
bool lies_in_a_wall(uvec2 borders) {
    bool is_pinched = false;
    for (uint axis = 0; axis < 2; axis++) {
        Border ahead = unpack_border(borders, axis);
        Border behind = unpack_border(borders, opposite(axis));
        is_pinched = is_pinched || (ahead.kind == BORDER_WALL && behind.kind == BORDER_WALL && ahead.reach + behind.reach < 0.0);
    }
    return is_pinched;
}

SettledNode settle(Region region, ivec2 in_tile, uint layer, Support support) {
    // The share of the depth that wind takes from open places, for each share that it adds to a drift.
    const float SCOUR = 0.08;
    ivec2 column = in_tile + region.apron;
    Deposit deposit = smooth_along(region, column, layer, load_deposit(region, column, layer), 1, NARROW_SMOOTHING);
    SettledNode node;
    node.support = support.height;
    float supply = supply_from(region, deposit.weather.x);
    node.traits = NodeTraits(meshed_links(deposit.links, in_tile), support.layer_count, supply, min(support.amount, 1.0));
    node.thickness_share = deposit.hold * node.traits.supply * (1.0 + snow.drift * (deposit.weather.y - SCOUR));
    // A coarse grid smooths further than thin snow would, and so levels too much.
    node.smoothing_share = (deposit.support - support.height) / region.smoothing_radius;
    node.warmth = deposit.weather.z;
    node.headroom = support.headroom;
    return node;
}

void main() {
    const uint NO_LINKS = 0xFF;
    Region region = batch.regions[gl_WorkGroupID.z];
    ivec2 in_tile = thread_pixel();
    ivec2 column = in_tile + region.apron;
    uint layer_count = 1;
    for (uint layer = 0; layer < layer_count; layer++) {
        Support support = load_support(region, column, layer);
        layer_count = support.layer_count;
        SettledNode node = SettledNode(NO_SURFACE, 0.0, 0.0, 0.0, OPEN_SKY, NodeTraits(NO_LINKS, 0, 1.0, 0.0));
        uvec2 borders = load_linked(region, column, layer).borders;
        if (lies_in_a_wall(borders)) support.amount = 0.0;
        if (layer_count > 0) node = settle(region, in_tile, layer, support);
        uint64_t id = load_captured(support.captured) & ((1ul << frame.ids.bits) - 1);
        ivec3 texel = node_texel(region.slot, Node(in_tile, layer));
        imageStore(made_settled_nodes, texel, pack_settled(node));
        imageStore(made_node_details, texel, uvec4(borders, unpackUint2x32(id)));
    }
}
