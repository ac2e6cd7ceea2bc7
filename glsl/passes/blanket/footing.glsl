// The lie of the surface around a node, over about the snow's depth: that of a roof, and not of its tiles.
#ifndef BLANKET_FOOTING_GLSL
#define BLANKET_FOOTING_GLSL

#include "passes/blanket/links.glsl"

// A straight walk along the links. Lengths are in cells.
struct Walk {
    float run; // without its steps, which are not part of the slope
    float rise; // in metres
    float to_border;
    bool falls;
};

Walk walk_from(Region region, ivec2 column, LinkedNode node, uint direction) {
    const float FAR = 1e3;
    Walk walk = Walk(0.0, 0.0, FAR, false);
    for (float cells = 0.0; cells * region.spacing < region.smoothing_radius; cells++) {
        Link link = unpack_link(node.links, direction);
        if (link.strength < MIN_MESHED_STRENGTH) {
            walk.to_border = cells + unpack_border(node.borders, direction).reach;
            walk.falls = link.falls;
            break;
        }
        column += step_toward(direction);
        float last_support = node.support;
        node = load_linked(region, column, link.layer);
        if (!is_no_border(unpack_border(node.borders, opposite(direction)))) continue;
        walk.run += 1.0;
        walk.rise += node.support - last_support;
    }
    return walk;
}

struct Footing {
    vec2 slope;
    float width; // from a drop to the other side, in cells
};

Footing find_footing(Region region, ivec2 column, LinkedNode node, vec2 own_slope) {
    Footing footing = Footing(vec2(0), -NO_SURFACE);
    for (uint axis = 0; axis < 2; axis++) {
        Walk ahead = walk_from(region, column, node, axis);
        Walk behind = walk_from(region, column, node, opposite(axis));
        float span = (ahead.run + behind.run) * region.spacing;
        footing.slope = vec2(footing.slope.y, span > 0.0 ? (ahead.rise - behind.rise) / span : own_slope[axis]);
        if (ahead.falls || behind.falls) footing.width = min(footing.width, ahead.to_border + behind.to_border);
    }
    return footing;
}

#endif
