// Works out what lands and stays on each node, before any smoothing.
#version 460
#include "snow_formulas.glsl"
#include "common/workgroup.glsl"
#include "passes/blanket/capture.glsl"
#include "passes/blanket/deposits.glsl"
#include "passes/blanket/footing.glsl"
#include "passes/blanket/sunlight.glsl"
#include "passes/blanket/supports.glsl"
#include "passes/blanket/wind.glsl"

layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray made_deposits;

// The share of the snowfall that leaves let through to a column's top.
float openness_under_leaves(Region region, ivec2 column, float support) {
    // Snow sifts through a crown, but not through one flat sheet.
    const float THROUGH_A_CROWN = 0.35;
    Word highest = load_captured(captured_index(region, column, HIGHEST_LEAF_WORD));
    Word lowest = ~load_captured(captured_index(region, column, LOWEST_LEAF_WORD));
    float top = captured_height(region, highest);
    // Grass and fallen leaves are buried.
    if (highest == NO_WORD || top < support + max(region.slab, snow.depth)) return 1.0;
    return top - captured_height(region, lowest) > region.slab / 2.0 ? THROUGH_A_CROWN : 0.0;
}

// What a roof's edge between the node and its neighbours adds to its openness.
float openness_at_eaves(Region region, ivec2 column, uint layer, LinkedNode node) {
    float added = 0.0;
    for (uint direction = 0; direction < DIRECTIONS; direction++) {
        Link link = unpack_link(node.links, direction);
        if (link.strength < 1.0 || (link.layer == 0) == (layer == 0)) continue;
        bool is_covered = layer > 0;
        LinkedNode roof = load_linked(region, is_covered ? column : column + step_toward(direction), 0);
        float open = share_beyond(unpack_border(roof.borders, is_covered ? direction : opposite(direction)));
        added += is_covered ? max(open, 0.0) : min(open, 0.0);
    }
    return added;
}

// Where cells are wider than the snow is deep, the footing of a node near a ridge takes in both sides and seems level.
float grip_on_own_face(Region region, Support support) {
    float coarseness = 1.0 - smoothstep(0.5, 1.0, snow.depth / region.smoothing_radius);
    return mix(1.0, snow_natural_grip(UP, UP * normal_y_of(support.slope)), coarseness);
}

float hold_on(Region region, Footing footing) {
    // In cells. Narrower things slip between the nodes, and are left to their caps.
    const vec2 NARROW_FADE = vec2(1.0, 2.2);
    // In depths. Diffusion alone drains too little from what is narrower.
    const float FULL_WIDTH = 1.2;
    const float WIDE = 1e9;
    float on_slope = snow_natural_height(1.0, WIDE, normal_y_of(footing.slope));
    float on_narrow = saturate(footing.width * region.spacing / max(FULL_WIDTH * snow.depth, region.spacing));
    return on_slope * on_narrow * smoothstep(NARROW_FADE.x, NARROW_FADE.y, footing.width);
}

Deposit deposit_on(Region region, ivec2 column, uint layer, LinkedNode node) {
    Support support = load_support(region, column, layer);
    Footing footing = find_footing(region, column, node, support.slope);
    float hold = hold_on(region, footing) * grip_on_own_face(region, support) * support.amount * support.firmness;
    if (support.headroom < snow.depth) hold = 0.0;

    float openness = layer == 0 ? openness_under_leaves(region, column, node.support) : 0.0;
    float drift = 0.0;
    if (IS_WINDY) {
        Blown blown = blow_onto(region, column, layer, support.headroom);
        drift = blown.drift;
        if (layer > 0) openness = blown.openness;
    }
    openness = saturate(openness + openness_at_eaves(region, column, layer, node));
    float warmth = 0.0;
    if (IS_MELTING) {
        vec3 position = vec3(column.x, 0, column.y) * region.spacing + UP * node.support;
        vec3 normal = normalize(vec3(-footing.slope.x, 1, -footing.slope.y));
        warmth = snow_natural_warmth(day_sunlight(region, position, normal), normal.y);
    }
    return Deposit(footing.slope, hold, vec3(openness, drift, warmth), node.links);
}

void main() {
    Region region = batch.regions[gl_WorkGroupID.z];
    ivec2 column = thread_pixel();
    if (!is_in_region(region, column)) return;
    uint layer = 0;
    uint layer_count;
    do {
        LinkedNode node = load_linked(region, column, layer);
        layer_count = layer_count_of(node.links);
        Deposit deposit = Deposit(vec2(0), 0.0, vec3(1, 0, 0), 0);
        if (layer_count > 0) deposit = deposit_on(region, column, layer, node);
        imageStore(made_deposits, atlas_texel(region, column, layer), pack_deposit(deposit));
    } while (++layer < layer_count);
}
