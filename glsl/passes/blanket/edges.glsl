// How much snow a node can hold, from the shape of its surface. Snow thins toward a drop, as if it diffused off
// the edge (von Festenberg and Gumhold 2011), so narrow surfaces hold less. Against a wall it banks up a little.
#ifndef BLANKET_EDGES_GLSL
#define BLANKET_EDGES_GLSL

#include "snow_formulas.glsl"
#include "passes/blanket/links.glsl"

// What a straight walk along the links comes upon.
struct Walk {
    float loss;
    float bank;
    float to_drop; // in cells
    float cells; // walked, and how far the surface has risen over them
    float rise;
};

Walk walk_to_edge(Region region, ivec2 column, LinkedNode start, uint direction) {
    // The share of its depth that snow loses right at a drop, and where it has no room for a rim.
    const float LOSS_AT_A_DROP = 0.38;
    const float LOSS_AT_A_FLUSH_EDGE = 0.7;
    // An edge that is met at a slant is nearer than the walk to it is long.
    const float SLANT_ALLOWANCE = 1.5;
    const float NO_DROP = 1e3;
    float shoulder = region.shoulder / region.spacing;
    Walk walk = Walk(0.0, 0.0, NO_DROP, 0.0, 0.0);
    LinkedNode node = start;
    float carried = 1.0;
    while (carried > 0.0 && walk.cells < SLANT_ALLOWANCE * shoulder) {
        Link link = unpack_link(node.links, direction);
        if (link.strength < 1.0) {
            // The squared cosines of an edge's two walks add up to 1, so it counts the same at any angle.
            Border border = unpack_border(node.borders, direction);
            float facing = cos(border.angle);
            float to_edge = walk.cells + max(border.reach, 0.0);
            float nearness = max(1.0 - to_edge * facing / shoulder, 0.0);
            float effect = carried * (1.0 - link.strength) * facing * facing * nearness * nearness;
            if (link.falls) walk.loss += effect * (border.kind == BORDER_FLUSH ? LOSS_AT_A_FLUSH_EDGE : LOSS_AT_A_DROP);
            else walk.bank += effect;
            if (link.falls && link.strength == 0.0) walk.to_drop = to_edge;
        }
        carried *= link.strength;
        if (carried == 0.0) break;
        column += step_toward(direction);
        node = load_linked(region, column, link.layer);
        walk.cells += 1.0;
        walk.rise = node.support - start.support;
    }
    return walk;
}

struct Footing {
    float hold;
    vec2 slope; // over about the snow's depth, so that of a roof and not of its tiles
};

Footing find_footing(Region region, ivec2 column, LinkedNode node, vec2 own_slope) {
    // At a corner, two edges take partly the same snow.
    const float CORNER_OVERLAP = 0.8;
    const float BANK_HEIGHT = 0.1;
    // In cells. Narrower things slip between the nodes, and are left to their caps.
    const vec2 NARROW_FADE = vec2(1.0, 2.2);
    const float WIDE = 1e9;
    vec2 losses;
    vec2 slope;
    float bank = 0.0;
    float width = WIDE;
    for (uint axis = 0; axis < 2; axis++) {
        Walk ahead = walk_to_edge(region, column, node, axis);
        Walk behind = walk_to_edge(region, column, node, opposite(axis));
        float span = (ahead.cells + behind.cells) * region.spacing;
        slope = vec2(slope.y, span > 0.0 ? (ahead.rise - behind.rise) / span : own_slope[axis]);
        losses = vec2(losses.y, ahead.loss + behind.loss);
        bank += ahead.bank + behind.bank;
        width = min(width, ahead.to_drop + behind.to_drop);
    }
    float kept = max(1.0 - losses.x - losses.y + CORNER_OVERLAP * losses.x * losses.y, 0.0);
    float banked = 1.0 + BANK_HEIGHT * min(bank, 1.0);
    float on_slope = snow_natural_height(1.0, WIDE, normal_y_of(slope));
    float on_narrow = sqrt(min(width * region.spacing / (2.0 * region.shoulder), 1.0));
    return Footing(kept * on_narrow * banked * on_slope * smoothstep(NARROW_FADE.x, NARROW_FADE.y, width), slope);
}

#endif
