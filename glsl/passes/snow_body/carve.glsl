// A footprint is smaller than a few cells of the blanket. So near a zone's edge or a mark, a pixel follows its ray from
// the triangle that it hit to the exact surface, and takes the slope there (relief mapping, Policarpo et al. 2005).
#ifndef CARVE_GLSL
#define CARVE_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "snow/blanket/unshaped.glsl"
#include "snow/thickness.glsl"

// The blanket around a hit, as if it were a plane.
struct Slab {
    Spot spot;
    vec2 slope; // without any shaping
    float unshaped; // its thickness
    float lift; // of the triangle that was hit
    float spacing;
};

struct Carved {
    float onward; // along the ray, from the triangle
    Shaped shaped;
    vec2 slope;
};

// Within this many metres of a shape, the blanket's triangles may be off.
float carving_reach(float spacing) { return min(1.5 * spacing, 0.99 * MAX_SHAPING_BLUR); }

Shaped shape_beside(Slab slab, vec2 offset) {
    slab.spot.plan.offset += offset;
    slab.spot.heights += dot(slab.slope, offset);
    return shape_snow(slab.spot, slab.unshaped);
}

// Steps along the ray until it is under the surface, and then halves the last step.
float march_to_surface(Slab slab, vec3 direction) {
    const int STEPS = 6;
    const int HALVINGS = 4;
    // In metres: how far a ray can go on in a mark that the triangles have missed.
    const float MARK_SIZE = 0.1;
    float climb = direction.y - dot(slab.slope, direction.xz);
    float reach = min((carving_reach(slab.spacing) + MARK_SIZE) / max(length(direction.xz), 1e-6),
                      1.2 * max(slab.unshaped, slab.lift) / max(abs(climb), 1e-6));
    // The way along the ray in x, and its height over the surface in y.
    vec2 above = vec2(0, -1);
    vec2 below = vec2(0, 1);
    float onward = -reach;
    [[dont_unroll]] for (int steps = 0, halvings = 0; steps <= STEPS && halvings <= HALVINGS;) {
        float surface = max(body_height(shape_beside(slab, direction.xz * onward).thickness), 0.0);
        vec2 probe = vec2(onward, slab.lift + climb * onward - surface);
        if (probe.y > 0.0) above = probe;
        else if (above.y > 0.0) below = probe;
        if (below.y <= 0.0) halvings++;
        else steps++;
        onward = halvings > 0 ? (above.x + below.x) / 2.0 : onward + 2.0 * reach / float(STEPS);
    }
    return below.y <= 0.0 ? mix(above.x, below.x, above.y / (above.y - below.y)) : 0.0;
}

Carved carve(Slab slab, vec3 direction) {
    // In metres. Where pixels are larger, the triangles are near enough.
    const float MAX_MARCHED_BLUR = 0.03;
    const float MIN_SLOPE_STEP = 0.004;
    Carved carved;
    carved.onward = slab.spot.blur < MAX_MARCHED_BLUR ? march_to_surface(slab, direction) : 0.0;
    float slope_step = max(slab.spot.blur, MIN_SLOPE_STEP);
    vec3 heights = vec3(0);
    [[dont_unroll]] for (vec3 offsets = vec3(1, 0, 0); offsets != vec3(0); offsets = vec3(0, offsets.xy)) {
        carved.shaped = shape_beside(slab, direction.xz * carved.onward + offsets.xy * slope_step);
        heights += offsets * max(body_height(carved.shaped.thickness), 0.0);
    }
    carved.slope = slab.slope + (heights.xy - heights.z) / slope_step;
    return carved;
}

#endif
