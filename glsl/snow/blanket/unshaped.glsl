// The snow on the blanket as it fell, before zones, tracks and presses. Those are finer than its nodes, so pixels and
// queries apply them anew.
#ifndef BLANKET_UNSHAPED_GLSL
#define BLANKET_UNSHAPED_GLSL

#include "snow/blanket/tiles.glsl"
#include "snow/shaping/shape.glsl"

// A column's layers are the channels.
layout(set = PASS_SET) uniform texture2DArray thicknesses;

float load_unshaped(uint slot, Node node) {
    vec4 column = texelFetch(thicknesses, ivec3(node.xy, slot), 0);
    return node.z == 0 ? column.x : node.z == 1 ? column.y : column.z;
}

// Snow stays this far under a ceiling.
float within_headroom(float thickness, SettledNode node) {
    const float MAX_HEADROOM_SHARE = 0.95;
    return min(thickness, MAX_HEADROOM_SHARE * node.headroom);
}

#define INTERPOLATE_UNSHAPED(slot, vertices, weights) dot(weights, vec3(load_unshaped(slot, vertices[0].node), \
    load_unshaped(slot, vertices[1].node), load_unshaped(slot, vertices[2].node)))

#endif
