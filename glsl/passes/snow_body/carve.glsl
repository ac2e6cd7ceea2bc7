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

// The part of a ray in which it meets the surface. Each end has its way along the ray in x, and its height over
// the surface in y.
struct Bracket {
    vec2 above; // y is negative until such a point is known
    vec2 below; // and here positive
};

bool is_closed(Bracket bracket) { return bracket.above.y > 0.0 && bracket.below.y <= 0.0; }

// Where the line between its ends crosses the surface.
float secant(Bracket bracket) {
    return mix(bracket.above.x, bracket.below.x, bracket.above.y / (bracket.above.y - bracket.below.y));
}

// How far along the ray the surface can be from the triangle.
float carving_reach(Slab slab, vec3 direction, float climb) {
    // In metres: how far a ray can go on in a mark that the triangles have missed.
    const float MARK_SIZE = 0.1;
    float across = min(1.5 * slab.spacing, MAX_SHAPING_BLUR - MARK_SIZE) + MARK_SIZE;
    float through = 1.2 * max(slab.unshaped, slab.lift);
    return min(across / max(length(direction.xz), 1e-6), through / max(abs(climb), 1e-6));
}

// Walks from the triangle toward the surface, narrows down on that, and then looks beside it for the slope. One loop
// does all three, so the shader has one copy of the long function, and most pixels need it three times.
Carved carve(Slab slab, vec3 direction) {
    const float STEPS_IN_REACH = 3.0;
    const int MAX_TRIES = 7;
    // In metres. Where pixels are larger, the triangles are near enough.
    const float MAX_MARCHED_BLUR = 0.03;
    const float MIN_SLOPE_STEP = 0.004;
    Leaf leaf = leaf_at(slab.spot);
    float climb = direction.y - dot(slab.slope, direction.xz);
    float stride = carving_reach(slab, direction, climb) / STEPS_IN_REACH;
    float slope_step = max(slab.spot.blur, MIN_SLOPE_STEP);
    float tolerance = slab.spot.blur < MAX_MARCHED_BLUR ? slope_step : FAR_FROM_SHAPES;

    Carved carved;
    carved.onward = 0.0;
    Bracket bracket = Bracket(vec2(0, -1), vec2(0, 1));
    // Which of the heights is next: that at the hit, or one step along x or z.
    vec3 turn = vec3(1, 0, 0);
    vec3 heights = vec3(0);
    [[dont_unroll]] for (int tries = 1; turn != vec3(0); tries++) {
        vec2 offset = direction.xz * carved.onward + turn.yz * slope_step;
        Spot spot = slab.spot;
        spot.plan.offset += offset;
        spot.heights += dot(slab.slope, offset);
        Shaped shaped = shape_snow(Leaf(leaf.first_run, leaf.point + offset), spot, slab.unshaped);
        float surface = max(body_height(shaped.thickness), 0.0);
        vec2 point = vec2(carved.onward, slab.lift + climb * carved.onward - surface);
        if (turn.x > 0.0) carved.shaped = shaped;
        if (turn.x == 0.0 || abs(point.y) < tolerance || tries == MAX_TRIES) {
            heights += turn * surface;
            turn = vec3(0, turn.xy);
            continue;
        }
        if (point.y > 0.0) bracket.above = point;
        else bracket.below = point;
        // A ray that never gets there stays on its triangle.
        float walked = tries > int(STEPS_IN_REACH) ? 0.0 : carved.onward + sign(point.y) * stride;
        if (!is_closed(bracket) && walked == 0.0) tolerance = FAR_FROM_SHAPES;
        carved.onward = is_closed(bracket) ? secant(bracket) : walked;
    }
    carved.slope = slab.slope + (heights.yz - heights.x) / slope_step;
    return carved;
}

#endif
