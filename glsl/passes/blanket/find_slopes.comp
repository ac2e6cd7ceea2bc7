// Gives each node its height, with zones and marks, and its slopes from the nodes that it is linked to.
#version 460
#include "common/workgroup.glsl"
#include "passes/blanket/raising.glsl"
#include "snow/blanket/unshaped.glsl"
#include "snow/thickness.glsl"

layout(constant_id = FIRST_PASS_CONSTANT) const uint THIN_SNOW = THIN_SNOW_SINKS;
layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray made_surface_nodes;

// A mesh cannot have the grain of a dusting, so it covers as much in larger patches.
float gathered_height(vec2 plan, float thickness) {
    const float PATCH_FREQUENCY = 1.9;
    // In metres.
    const float MIN_HEIGHT = 0.012;
    const float HEIGHT_PER_SURPLUS = 0.05;
    float surplus = mix(-0.1, 1.0, snow_natural_fill(thickness)) - 0.9 * value_noise(plan * PATCH_FREQUENCY).x;
    float patchy = min(surplus * HEIGHT_PER_SURPLUS, max(thickness, MIN_HEIGHT));
    return max(patchy, body_height(thickness));
}

Shaped shaped_node(BlanketTileRow tile, Node node, SettledNode settled) {
    // Of a cell.
    const float BLUR = 0.6;
    Plan plan = Plan(column_in_scene(tile, node.xy), blanket.grid_offset);
    Spot spot = Spot(plan, vec2(settled.support), settled.traits.is_lowest_floor, BLUR * spacing_of(tile.level));
    float thickness = load_unshaped(tile.slot, node);
    if (thickness > 0.0) return shape_snow(spot, thickness);
    return Shaped(thickness, 0.0, FAR_FROM_SHAPES);
}

float lift_of(BlanketTileRow tile, Node node, SettledNode settled, float thickness) {
    thickness = within_headroom(thickness, settled);
    if (THIN_SNOW == THIN_SNOW_SINKS) return body_height(thickness);
    if (THIN_SNOW == THIN_SNOW_STAYS) return thickness;
    vec2 plan = column_in_scene(tile, node.xy) + blanket.grid_offset;
    return gathered_height(plan + raising.world_from_scene.xz, thickness);
}

// Pixels add the exact slopes of shapes. A baked mesh has no such help.
float lift_for_slopes(BlanketTileRow tile, Node node, SettledNode settled) {
    bool is_baked = THIN_SNOW == THIN_SNOW_GATHERS;
    float thickness = is_baked ? shaped_node(tile, node, settled).thickness : load_unshaped(tile.slot, node);
    return lift_of(tile, node, settled, thickness);
}

// Tiles of different levels do not quite meet. So each reaches one cell into its neighbours, dipping under them.
float skirt_drop(ivec2 column, float lift, float spacing) {
    const float DIP = 0.4;
    ivec2 in_cells = column - BLANKET_MARGIN;
    bool is_skirt = any(lessThan(in_cells, ivec2(0))) || any(greaterThan(in_cells, ivec2(BLANKET_CELLS)));
    return is_skirt ? clamp(lift, 0.0, DIP * spacing) : 0.0;
}

// What lies toward a neighbour. All is 0 if the surface ends or tears there.
struct Rise {
    vec2 of_top; // in metres, and in y the cells over which it rises
    vec2 of_support; // the same, but 0 at a step too
};

Rise rise_toward(BlanketTileRow tile, Node node, SettledNode settled, float lift, uint direction) {
    const Rise NOTHING = Rise(vec2(0), vec2(0));
    if (!is_linked(settled.traits, direction)) return NOTHING;
    float spacing = spacing_of(tile.level);
    Node next = follow_link(node, settled.traits, direction);
    SettledNode next_settled = load_settled(tile.slot, next);
    float next_lift = lift_for_slopes(tile, next, next_settled);
    float of_support = next_settled.support - settled.support;
    float of_top = of_support + next_lift - lift;
    bool is_step = abs(of_support) > spacing && !is_no_border(unpack_border(load_borders(tile.slot, node), direction));
    // Where the snow has shrunk from a step, each side ends at its border, and no curtain hangs between them.
    if (is_step && abs(of_top) > MAX_MESHED_SLOPE * spacing && min(lift, next_lift) < spacing) return NOTHING;
    return Rise(vec2(of_top, 1), is_step ? vec2(0) : vec2(of_support, 1));
}

float slope_between(vec2 ahead, vec2 behind, float spacing) {
    return (ahead.x - behind.x) / (max(ahead.y + behind.y, 1.0) * spacing);
}

SurfaceNode surface_of(BlanketTileRow tile, Node node, SettledNode settled) {
    float spacing = spacing_of(tile.level);
    float lift = lift_for_slopes(tile, node, settled);
    NodeTraits traits = settled.traits;
    vec2 slope = vec2(0);
    vec2 support_slope = vec2(0);
    for (uint axis = 0; axis < 2; axis++) {
        Rise ahead = rise_toward(tile, node, settled, lift, axis);
        Rise behind = rise_toward(tile, node, settled, lift, opposite(axis));
        if (ahead.of_top.y == 0.0) traits.links |= NO_LAYER << (2 * axis);
        if (behind.of_top.y == 0.0) traits.links |= NO_LAYER << (2 * opposite(axis));
        slope = vec2(slope.y, slope_between(ahead.of_top, behind.of_top, spacing));
        support_slope = vec2(support_slope.y, slope_between(ahead.of_support, behind.of_support, spacing));
    }
    if (HAS_SHAPING) {
        // Every point of a triangle is within a cell of a corner.
        Shaped shaped = shaped_node(tile, node, settled);
        lift = lift_of(tile, node, settled, shaped.thickness);
        traits.is_near_shapes = shaped.clearance < spacing;
    }
    lift -= skirt_drop(node.xy, lift, spacing);
    return SurfaceNode(settled.support + lift, slope, lift, slope - support_slope, traits);
}

void main() {
    BlanketTileRow tile = raised_tile();
    uint layer = 0;
    uint layer_count;
    do {
        Node node = Node(thread_pixel(), layer);
        SettledNode settled = load_settled(tile.slot, node);
        layer_count = settled.traits.layer_count;
        imageStore(made_surface_nodes, node_texel(tile.slot, node), pack_surface(surface_of(tile, node, settled)));
    } while (++layer < layer_count);
}
