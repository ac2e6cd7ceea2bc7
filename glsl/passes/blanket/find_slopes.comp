// Gives each raised node its height and slopes, from the nodes that it is linked to.
#version 460
#include "common/workgroup.glsl"
#include "passes/blanket/raising.glsl"

// A column's layers are the channels.
layout(set = PASS_SET) uniform sampler2DArray lifts;
layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray made_surface_nodes;

float load_lift(uint slot, Node node) {
    vec4 column = texelFetch(lifts, ivec3(node.xy, slot), 0);
    return node.z == 0 ? column.x : node.z == 1 ? column.y : column.z;
}

// Tiles of different levels do not quite meet. So each reaches one cell into its neighbours, dipping under them.
float skirt_drop(ivec2 column, float lift, float spacing) {
    const float DIP = 0.4;
    ivec2 in_cells = column - BLANKET_MARGIN;
    bool is_skirt = any(lessThan(in_cells, ivec2(0))) || any(greaterThan(in_cells, ivec2(BLANKET_CELLS)));
    return is_skirt ? clamp(lift, 0.0, DIP * spacing) : 0.0;
}

// What lies toward a neighbour.
struct Rise {
    vec2 heights; // of the support and of the lift
    float cells; // 0 if the surface ends or tears there
};

Rise rise_toward(BlanketTileRow tile, Node node, SettledNode settled, float lift, uint direction) {
    Node next = follow_link(node, settled.traits, direction);
    vec2 heights = vec2(load_settled(tile.slot, next).support - settled.support, load_lift(tile.slot, next) - lift);
    // Where the snow leaves a cliff, the upper side gets a rim, not a curtain.
    bool is_torn = min(abs(heights.x), abs(heights.x + heights.y)) > MAX_MESHED_SLOPE * spacing_of(tile.level);
    return next == node || is_torn ? Rise(vec2(0), 0.0) : Rise(heights, 1.0);
}

SurfaceNode surface_of(BlanketTileRow tile, Node node, SettledNode settled) {
    float spacing = spacing_of(tile.level);
    float lift = load_lift(tile.slot, node);
    NodeTraits traits = settled.traits;
    vec2 support_slope;
    vec2 lift_slope;
    for (uint axis = 0; axis < 2; axis++) {
        Rise ahead = rise_toward(tile, node, settled, lift, axis);
        Rise behind = rise_toward(tile, node, settled, lift, opposite(axis));
        if (ahead.cells == 0.0) traits.links |= NO_LAYER << (2 * axis);
        if (behind.cells == 0.0) traits.links |= NO_LAYER << (2 * opposite(axis));
        vec2 slopes = (ahead.heights - behind.heights) / (max(ahead.cells + behind.cells, 1.0) * spacing);
        support_slope = vec2(support_slope.y, slopes.x);
        lift_slope = vec2(lift_slope.y, slopes.y);
    }
    float top = settled.support + lift - skirt_drop(node.xy, lift, spacing);
    return SurfaceNode(top, support_slope + lift_slope, lift, lift_slope, traits);
}

void main() {
    BlanketTileRow tile = raised_tile();
    uint layer_count = 1;
    for (uint layer = 0; layer < layer_count; layer++) {
        Node node = Node(thread_pixel(), layer);
        SettledNode settled = load_settled(tile.slot, node);
        layer_count = settled.traits.layer_count;
        imageStore(made_surface_nodes, node_texel(tile.slot, node), pack_surface(surface_of(tile, node, settled)));
    }
}
