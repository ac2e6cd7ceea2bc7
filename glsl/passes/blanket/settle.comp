// Smooths deposits along z, and keeps the result in the region's tile.
#version 460
#include "snow_block.glsl"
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

// The edge of a roof is half open, yet the ground there has most of its snow. The faintest tail is cut off.
float supply_from(float openness) {
    const float TAIL = 0.01;
    float share = saturate((openness - TAIL) / (1.0 - 2.0 * TAIL));
    return share * (2.0 - share);
}

SettledNode settle(Region region, ivec2 in_tile, uint layer, Support support) {
    // The share of the depth that wind takes from open places, for each share that it adds to a drift.
    const float SCOUR = 0.08;
    ivec2 column = in_tile + region.apron;
    Deposit deposit = smooth_along(region, column, layer, load_deposit(region, column, layer), 1);
    SettledNode node;
    node.support = support.height;
    node.traits = NodeTraits(meshed_links(deposit.links, in_tile), support.layer_count, supply_from(deposit.weather.x),
                             min(support.amount, 1.0));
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
        if (layer_count > 0) node = settle(region, in_tile, layer, support);
        uint64_t id = load_captured(support.captured) & ((1ul << frame.ids.bits) - 1);
        ivec3 texel = node_texel(region.slot, Node(in_tile, layer));
        imageStore(made_settled_nodes, texel, pack_settled(node));
        imageStore(made_node_details, texel, uvec4(load_linked(region, column, layer).borders, unpackUint2x32(id)));
    }
}
