// Copies the snow that has settled in a region into its tile, where it is kept. A thread takes a column.
#version 460
#include "snow_block.glsl"
#include "snow_formulas.glsl"
#include "common/workgroup.glsl"
#include "passes/blanket/capture.glsl"
#include "passes/blanket/links.glsl"
#include "passes/blanket/pile.glsl"
#include "passes/blanket/supports.glsl"
#include "snow/blanket/tiles.glsl"

layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray made_settled_nodes;
layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray made_node_details;

// The links that the surface is meshed across, and that stay within the tile.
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

// The snow on a node that lies in a wall would show on both of its sides.
bool lies_in_a_wall(uvec2 borders) {
    bool is_pinched = false;
    for (uint axis = 0; axis < 2; axis++) {
        Border ahead = unpack_border(borders, axis);
        Border behind = unpack_border(borders, opposite(axis));
        bool is_between_walls = ahead.kind == BORDER_WALL && behind.kind == BORDER_WALL;
        is_pinched = is_pinched || (is_between_walls && ahead.reach + behind.reach < 0.0);
    }
    return is_pinched;
}

// Under a roof, the thin end of the taper is flattened into a dusting, so the cover has a soft fringe.
float with_fringe(float supply) {
    // The fringe takes snow of up to so many times the covering depth. Deep snow has a long taper anyway, and
    // no slope to spare.
    const float MAX_FLATTENING = 3.0;
    const vec2 FADING_DEPTHS = vec2(0.25, 0.45);
    const float MAX_FRINGE_SUPPLY = 0.5;
    float flattening = mix(MAX_FLATTENING, 1.0, smoothstep(FADING_DEPTHS.x, FADING_DEPTHS.y, snow.depth));
    float fringe_end = min(flattening * SNOW_COVERING_DEPTH / max(snow.depth, SNOW_COVERING_DEPTH), MAX_FRINGE_SUPPLY);
    float covering = fringe_end / flattening;
    if (supply < fringe_end) return covering * pow(supply / fringe_end, 1.0 / flattening);
    return mix(covering, 1.0, (supply - fringe_end) / (1.0 - fringe_end));
}

bool is_lowest_floor(Region region, ivec2 column, uint layer, uint layer_count) {
    // In metres.
    const float MIN_HEADROOM = 1.6;
    for (layer++; layer < layer_count; layer++) {
        Support lower = load_support(region, column, layer);
        if (lower.amount > 0.0 && lower.headroom > MIN_HEADROOM * blanket.scale) return false;
    }
    return true;
}

SettledNode settle(Region region, ivec2 in_tile, uint layer, Support support, uint links) {
    // Diffusion has a long, faint tail, which is cut off under a roof.
    const float TAIL = 0.018;
    // It also carries snow onto slopes that could hold none.
    const vec2 CLINGING_NORMAL_Y = vec2(0.38, 0.55);
    Pile pile = load_pile(region, in_tile + region.apron, layer);
    SettledNode node;
    node.support = support.height;
    float clinging = smoothstep(CLINGING_NORMAL_Y.x, CLINGING_NORMAL_Y.y, normal_y_of(pile.slope));
    node.thickness_share = max(pile.values.y - TAIL * (1.0 - pile.supply), 0.0) * clinging;
    float supply = max(pile.supply, min(node.thickness_share, 1.0));
    if (supply > 0.0) {
        node.thickness_share *= with_fringe(supply) / supply;
        supply = with_fringe(supply);
    }
    node.traits = NodeTraits(meshed_links(links, in_tile), support.layer_count, supply, min(support.amount, 1.0),
                             is_lowest_floor(region, in_tile + region.apron, layer, support.layer_count), false);
    // A coarse grid smooths further than thin snow would, and so levels too much.
    node.smoothing_share = (pile.values.x - support.height) / region.smoothing_radius;
    node.warmth = pile.values.z;
    node.headroom = support.headroom;
    return node;
}

void main() {
    const uint NO_LINKS = 0xFF;
    Region region = batch.regions[gl_WorkGroupID.z];
    ivec2 in_tile = thread_pixel();
    ivec2 column = in_tile + region.apron;
    uint layer = 0;
    uint layer_count;
    do {
        Support support = load_support(region, column, layer);
        LinkedNode linked = load_linked(region, column, layer);
        layer_count = support.layer_count;
        NodeTraits no_traits = NodeTraits(NO_LINKS, 0, 1.0, 0.0, true, false);
        SettledNode node = SettledNode(NO_SURFACE, 0.0, 0.0, 0.0, OPEN_SKY, no_traits);
        if (lies_in_a_wall(linked.borders)) support.amount = 0.0;
        if (layer_count > 0) node = settle(region, in_tile, layer, support, linked.links);
        Word id = id_in(load_captured(support.captured));
        ivec3 texel = node_texel(region.slot, Node(in_tile, layer));
        imageStore(made_settled_nodes, texel, pack_settled(node));
        imageStore(made_node_details, texel, uvec4(linked.borders, id));
    } while (++layer < layer_count);
}
