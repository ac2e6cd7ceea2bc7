// The blanket is the one surface of natural snow. It is a grid of columns in world-aligned tiles. Each column has
// a node for every surface that snow may lie on, such as a roof, a porch and the ground under both.
// A node is linked to the node of the same surface in each neighbouring column, or else has a border there.
#ifndef BLANKET_GRID_GLSL
#define BLANKET_GRID_GLSL

#include "common/math.glsl"

// shared with Rust
const int BLANKET_CELLS = 60;
// A tile also keeps nodes of its neighbours, for slopes and for the skirt that hides cracks between levels.
const int BLANKET_MARGIN = 2;
const int BLANKET_NODES = BLANKET_CELLS + 2 * BLANKET_MARGIN;
// Layer 0 is the highest, and the only one that is open to the sky.
const uint BLANKET_LAYERS = 3;
// end of shared

const uint NO_LAYER = BLANKET_LAYERS;
const float NO_SURFACE = -1e30;

// No triangle is steeper than this across a step in the support.
const float MAX_MESHED_SLOPE = 1.7;

// Directions are +x, +z, -x and -z: each is a quarter turn from the last.
const uint DIRECTIONS = 4;

uint turned(uint direction, int quarters) { return uint(int(direction) + quarters) % DIRECTIONS; }

uint opposite(uint direction) { return direction ^ 2u; }

ivec2 step_toward(uint direction) {
    int forward = direction < 2 ? 1 : -1;
    return (direction & 1u) == 0 ? ivec2(forward, 0) : ivec2(0, forward);
}

// What lies beyond a border. The kinds from BORDER_FLUSH to BORDER_OPEN have ever more room for a rim.
const uint BORDER_WALL = 0;
const uint BORDER_FLUSH = 1;
const uint BORDER_OPEN = 6;
const uint BORDER_EAVES = 7;

// Where a surface ends on the way from one node to the next. With the edge's own position and direction, a rim is
// straight and a wall is tight, however they lie in the grid (the Hermite data of Ju et al. 2002).
struct Border {
    float reach; // as a share of the way
    float angle; // from the grid line to the edge's normal
    uint kind;
};

// That of a link on one smooth surface: an edge that would run along the link, at its very end.
const Border NO_BORDER = Border(1.0, FULL_TURN, BORDER_FLUSH);

const float MIN_REACH = -0.05;
const float REACH_STEPS = 120.0;
const float ANGLE_STEP = FULL_TURN / 128.0;
const float MAX_ANGLE_STEPS = 31.0;

// In 16 bits: 7 of reach above 6 of angle above 3 of kind. The reach is rounded down, so that snow stays on its side
// of a wall.
uint pack_border(Border border) {
    uint reach = uint((clamp(border.reach, MIN_REACH, 1.0) - MIN_REACH) * REACH_STEPS);
    uint angle = uint(clamp(round(border.angle / ANGLE_STEP), -MAX_ANGLE_STEPS, MAX_ANGLE_STEPS) + 32.0);
    return reach << 9 | angle << 3 | border.kind;
}

// `borders` holds those of all directions.
Border unpack_border(uvec2 borders, uint direction) {
    int bits = int((direction < 2 ? borders.x : borders.y) >> (16 * (direction & 1u)) & 0xFFFFu);
    return Border(float(bits >> 9) / REACH_STEPS + MIN_REACH, float((bits >> 3 & 63) - 32) * ANGLE_STEP, bits & 7);
}

bool is_no_border(Border border) {
    bool is_at_next_node = round((1.0 - border.reach) * REACH_STEPS) <= 1.0;
    return border.kind == BORDER_FLUSH && is_at_next_node && round(border.angle / ANGLE_STEP) == MAX_ANGLE_STEPS;
}

// The edge's normal, in x and z. It points away from the node.
vec2 border_normal(Border border, uint direction) {
    vec2 along = vec2(step_toward(direction));
    return along * cos(border.angle) + along.yx * sin(border.angle);
}

float normal_y_of(vec2 slope) { return inversesqrt(1.0 + dot(slope, slope)); }

#endif
