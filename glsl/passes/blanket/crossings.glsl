// What the scene's triangles do between a node and its neighbour: the nearest wall, or else the furthest point of
// the node's own surface. One atomicMax keeps that, in a word for each node and direction.
#ifndef BLANKET_CROSSINGS_GLSL
#define BLANKET_CROSSINGS_GLSL

#include "passes/blanket/capture.glsl"
#include "passes/blanket/supports.glsl"

struct Crossing {
    bool exists;
    bool is_wall;
    float reach; // as a share of the way to the neighbour
    float angle; // from the grid line to the edge's normal
};

const uint CROSSING_IS_WALL = 1u << 31;
const float CROSSING_STEPS = 4096.0;
// A word holds reaches from minus this up to this.
const float MAX_CROSSING_REACH = 2.5;

// The flag stands above the reach, above a byte of angle. A wall's reach is negated, so that the nearest is largest.
uint pack_crossing(bool is_wall, float reach, float angle) {
    uint ordered = uint((MAX_CROSSING_REACH + (is_wall ? -reach : reach)) * CROSSING_STEPS);
    return (is_wall ? CROSSING_IS_WALL : 0u) | ordered << 8 | uint(round(angle / ANGLE_STEP) + 128.0);
}

Crossing unpack_crossing(uint word) {
    bool is_wall = (word & CROSSING_IS_WALL) != 0;
    float ordered = float(int((word & ~CROSSING_IS_WALL) >> 8)) / CROSSING_STEPS - MAX_CROSSING_REACH;
    return Crossing(word != 0, is_wall, is_wall ? -ordered : ordered, float(int(word & 0xFFu) - 128) * ANGLE_STEP);
}

// The quad that holds a node's four words.
uint crossings_index(ivec2 texel, uint layer) {
    return (layer * REGION_ATLAS_SIDE + uint(texel.y)) * REGION_ATLAS_SIDE + uint(texel.x);
}

DECLARE_PASS_QUADS(crossing)

Crossing load_crossing(Support support, uint direction) {
    bool is_traced = support.traced_layer != NO_LAYER;
    uint index = crossings_index(captured_texel(support.captured), is_traced ? support.traced_layer : 0);
    uvec4 words = crossing_quad(index) * uint(is_traced);
    uvec2 pair = direction < 2 ? words.xy : words.zw;
    return unpack_crossing((direction & 1u) == 0 ? pair.x : pair.y);
}

#endif
