// The lie of the surface around a node, over about the snow's depth: that of a roof, and not of its tiles.
#ifndef BLANKET_FOOTING_GLSL
#define BLANKET_FOOTING_GLSL

#include "passes/blanket/links.glsl"

// A straight walk along the links. Lengths are in cells.
struct Walk {
    float cells;
    float rise; // in metres
    float to_drop;
};

Walk walk_from(Region region, ivec2 column, LinkedNode start, uint direction) {
    const float NO_DROP = 1e3;
    Walk walk = Walk(0.0, 0.0, NO_DROP);
    LinkedNode node = start;
    while (walk.cells * region.spacing < region.smoothing_radius) {
        Link link = unpack_link(node.links, direction);
        if (link.strength < MIN_MESHED_STRENGTH) {
            if (link.falls) walk.to_drop = walk.cells + unpack_border(node.borders, direction).reach;
            break;
        }
        column += step_toward(direction);
        node = load_linked(region, column, link.layer);
        walk.cells += 1.0;
        walk.rise = node.support - start.support;
    }
    return walk;
}

struct Footing {
    vec2 slope;
    float width; // between drops, in cells
};

Footing find_footing(Region region, ivec2 column, LinkedNode node, vec2 own_slope) {
    Footing footing = Footing(vec2(0), -NO_SURFACE);
    for (uint axis = 0; axis < 2; axis++) {
        Walk ahead = walk_from(region, column, node, axis);
        Walk behind = walk_from(region, column, node, opposite(axis));
        float span = (ahead.cells + behind.cells) * region.spacing;
        footing.slope = vec2(footing.slope.y, span > 0.0 ? (ahead.rise - behind.rise) / span : own_slope[axis]);
        footing.width = min(footing.width, ahead.to_drop + behind.to_drop);
    }
    return footing;
}

#endif
