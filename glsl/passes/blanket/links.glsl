// The links of a region's nodes, along which snow is spread and smoothed. None passes through a wall.
#ifndef BLANKET_LINKS_GLSL
#define BLANKET_LINKS_GLSL

#include "passes/blanket/region.glsl"

struct Link {
    uint layer; // of the neighbour, or NO_LAYER
    // 1 on one surface. It falls as a step outgrows the snow, so nothing changes at once. At 0, the neighbour
    // lies below a drop and only shares its air.
    float strength;
    bool falls; // snow that the link does not carry falls off, where it could also meet a wall
};

const uint LINK_BITS = 7;
const float STRENGTH_STEPS = 15.0;
// The surface is meshed across links that are at least this strong.
const float MIN_MESHED_STRENGTH = 0.65;

// From the lowest bit: 2 of layer, 4 of strength, and whether snow falls.
uint pack_link(Link link) {
    return link.layer | uint(round(link.strength * STRENGTH_STEPS)) << 2 | uint(link.falls) << 6;
}

// `links` holds those of all directions, and above them the column's layer count.
Link unpack_link(uint links, uint direction) {
    int bits = int(links >> (LINK_BITS * direction));
    return Link(bits & 3, float(bits >> 2 & 15) / STRENGTH_STEPS, (bits & 64) != 0);
}

uint layer_count_of(uint links) { return links >> (LINK_BITS * DIRECTIONS); }

// A node stands for the square around it. This share of that lies beyond a border. It is negative where the
// surface reaches into the next square. Counting such shares keeps the levels alike.
float share_beyond(Border border) {
    float facing = cos(border.angle);
    return (0.5 - border.reach) * facing * facing;
}

struct LinkedNode {
    float support;
    uint links;
    uvec2 borders;
};

uvec4 pack_linked(LinkedNode node) { return uvec4(floatBitsToUint(node.support), node.links, node.borders); }

layout(set = PASS_SET) uniform utexture2DArray linked_nodes;

LinkedNode load_linked(Region region, ivec2 column, uint layer) {
    uvec4 quad = texelFetch(linked_nodes, atlas_texel(region, column, layer), 0);
    return LinkedNode(uintBitsToFloat(quad.x), quad.y, quad.zw);
}

#endif
