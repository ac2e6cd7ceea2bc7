// Finds the edges of zones and tracks near a point. They lie in a tree of squares, whose leaves list all that can
// affect them (random-access vector graphics, Nehab and Hoppe 2008).
#ifndef SHAPING_TREE_GLSL
#define SHAPING_TREE_GLSL

#include "common/frame.glsl"
#include "world/tables.glsl"

// shared with Rust
const uint SHAPER_PATH = 0;
const uint SHAPER_POLYGON = 1;
const uint SHAPER_MASK = 2;
const uint SHAPER_FEET = 3;
const uint SHAPER_TYRES = 4;
const uint SHAPER_SLEDGE = 5;

// A zone or a track. Lengths are in metres.
struct ShaperRow {
    uint kind;
    float lowest; // of the surfaces that it shapes
    float highest;
    uint wants_lowest_floor;

    float snow;
    float feather;
    float half_width;
    float bank_width;

    float bank_height; // in depths
    uint first_mask_texel;
    uvec2 mask_size;

    vec2 start; // of its growth, in seconds, as the sum of two floats
    float speed; // 0 if it does not grow
    float path_length;
};

// A square has this many children along each side, and one word for each: 0, or where a branch or a leaf starts.
const uint SHAPING_FAN_OUT = 4;
const uint SHAPING_LEAF = 1u << 31;

// A leaf is a list of these, in the order of their shapers. Each is followed by its edges, one in a quad, relative to
// the leaf's centre. A mask has one edge: its diagonal.
struct EdgeRunRow {
    uint shaper; // the quad at which its row starts
    uint edge_count;
    uint flags;
    float start_along; // a track's length up to the first edge
};

const uint RUN_IS_LAST = 1;
// The edges that a polygon has elsewhere turn its inside out.
const uint RUN_IS_INVERTED = 2;

// In metres. A leaf lists edges that are this much too far to matter, so they can be blurred by as much.
const float MAX_SHAPING_BLUR = 0.4;
// end of shared

// Masks, shapers and the nodes of the tree.
DECLARE_PASS_QUADS(shaping)

ShaperRow load_shaper(uint first_quad) { READ_ShaperRow_FROM(shaping_quad, first_quad, 0) }
EdgeRunRow load_edge_run(uint index) { READ_EdgeRunRow(shaping_quad, index) }

// The x and z of its start, and of its end.
vec4 load_edge(uint index) { return uintBitsToFloat(shaping_quad(index)); }

// An x and z in the scene. As the sum of a large and a small part, it is precise far from zero.
struct Plan {
    vec2 anchor;
    vec2 offset;
};

Plan plan_of(vec3 relative) { return Plan(frame.camera.eye.xz, relative.xz + frame.camera.eye_remainder.xz); }

vec2 plan_from(vec2 origin, Plan plan) {
    precise vec2 relative = (plan.anchor - origin) + plan.offset;
    return relative;
}

struct Leaf {
    uint first_run; // 0 if nothing is near
    vec2 point; // relative to its centre
};

Leaf find_leaf(Plan plan) {
    vec2 corner = frame.shaping.corner;
    float side = frame.shaping.side;
    vec2 in_root = plan_from(corner, plan);
    uint word = all(greaterThanEqual(in_root, vec2(0))) && all(lessThan(in_root, vec2(side))) ? frame.shaping.root : 0;
    while (word != 0 && word < SHAPING_LEAF) {
        side /= float(SHAPING_FAN_OUT);
        vec2 child = clamp(floor(plan_from(corner, plan) / side), 0.0, float(SHAPING_FAN_OUT - 1));
        corner += child * side;
        word = word_in_quad(shaping_quad(word + uint(child.y)), uint(child.x));
    }
    return Leaf(word & ~SHAPING_LEAF, plan_from(corner + side / 2.0, plan));
}

// A point as seen from the nearest edge of a run.
struct Bearing {
    float distance;
    float along; // the path, as if that edge went on for ever
    float across; // positive on one side
    bool is_inside; // of a polygon
};

// A ray toward +x crosses a polygon's edges an odd number of times from inside. Where an edge ends on that side of the
// leaf's centre, it also answers for those that follow it outside the leaf.
bool flips_inside(vec4 edge, vec2 point) {
    bvec2 is_beyond = greaterThan(edge.yw, point.yy);
    float crossing = edge.x + (edge.z - edge.x) * ((point.y - edge.y) / (edge.w - edge.y));
    bool is_crossed = is_beyond.x != is_beyond.y && crossing > point.x;
    return is_crossed ^^ (is_beyond.x && edge.x > 0.0) ^^ (is_beyond.y && edge.z > 0.0);
}

// `first_edge` is the quad after the run's own.
Bearing find_bearing(EdgeRunRow run, uint first_edge, vec2 point) {
    const float MIN_LENGTH = 1e-6;
    Bearing bearing = Bearing(1e30, 0.0, 0.0, (run.flags & RUN_IS_INVERTED) != 0);
    float start_along = run.start_along;
    for (uint i = 0; i < run.edge_count; i++) {
        vec4 edge = load_edge(first_edge + i);
        float edge_length = max(distance(edge.xy, edge.zw), MIN_LENGTH);
        vec2 heading = (edge.zw - edge.xy) / edge_length;
        vec2 from_start = point - edge.xy;
        float along = dot(from_start, heading);
        float to_edge = distance(from_start, heading * clamp(along, 0.0, edge_length));
        float across = dot(from_start, perpendicular(heading));
        if (to_edge < bearing.distance) bearing = Bearing(to_edge, start_along + along, across, bearing.is_inside);
        bearing.is_inside = bearing.is_inside ^^ flips_inside(edge, point);
        start_along += edge_length;
    }
    return bearing;
}

// From 0 to 1 as `inside` passes through 0, between minus and plus `softness`.
float soft_step(float inside, float softness) { return smoothstep(-softness, softness, inside); }

// The same within `half_width` of a line. Softer than it is wide, it gets fainter.
float soft_band(float from_middle, float half_width, float softness) {
    return soft_step(half_width - from_middle, softness) - soft_step(-half_width - from_middle, softness);
}

// Rises from 0 to 1 and falls again, as `share` goes from 0 to 1. Its mean is a half.
float bump(float share) { return smoothstep(0.0, 1.0, 1.0 - abs(2.0 * share - 1.0)); }

#endif
