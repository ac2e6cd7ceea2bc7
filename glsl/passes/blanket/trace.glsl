// Cuts a triangle with one line of a region's grid, and tells the nodes along the cut. A steep triangle is a wall
// between them. On any other, the two ends of the cut are places where a node's surface may end.
#ifndef BLANKET_TRACE_GLSL
#define BLANKET_TRACE_GLSL

#include "snow_block.glsl"
#include "passes/blanket/crossings.glsl"
#include "passes/blanket/ledges.glsl"
#include "passes/raster/primitive.glsl"

layout(set = PASS_SET) restrict buffer CrossingWords { uint crossing_words[]; };

// Steeper faces could carry a roof from under a slab to above it within one cell: 63 degrees.
const float MAX_WALL_NORMAL_Y = 0.45;

struct TracedTriangle {
    mat3 corners; // x and z count columns
    vec3 normal;
    bool is_bare;
    bool is_cut_out;
    bool holds_snow;
    Word id;
};

TracedTriangle prepare_for_tracing(Region region, Primitive primitive, Word id) {
    float middle = float(side_of(region)) / 2.0 - 0.5;
    TracedTriangle traced;
    for (int i = 0; i < 3; i++) {
        traced.corners[i] = primitive.corners[i];
        traced.corners[i].xz = primitive.corners[i].xz / region.spacing + middle;
    }
    traced.normal = primitive.normal;
    traced.is_bare = snow_amount(primitive.triangle.flags) == 0.0;
    traced.is_cut_out = primitive.is_cut_out;
    float upward = primitive.is_mirrored ? -primitive.normal.y : primitive.normal.y;
    if ((primitive.triangle.flags & TRIANGLE_DOUBLE_SIDED) != 0) upward = abs(upward);
    traced.holds_snow = !traced.is_bare && upward >= MIN_SUPPORT_NORMAL_Y;
    traced.id = id;
    return traced;
}

// Lines of axis 0 run along x, and those of axis 1 along z. This turns a point so that x is along the line.
vec3 along_axis(vec3 point, uint axis) { return axis == 0 ? point : point.zyx; }

ivec2 column_on_line(uint axis, int line, int along) { return axis == 0 ? ivec2(along, line) : ivec2(line, along); }

// The first and the last line that cut the triangle.
ivec2 lines_through(Region region, TracedTriangle traced, uint axis) {
    vec3 across = axis == 0 ? transpose(traced.corners)[2] : transpose(traced.corners)[0];
    float side = float(side_of(region));
    return ivec2(ceil(clamp(vec2(min_component(across), max_component(across)), 0.0, side))) - ivec2(0, 1);
}

void note_crossing(Region region, ivec2 column, uint layer, uint direction, uint word) {
    atomicMax(crossing_words[DIRECTIONS * crossings_index(region.corner + column, layer) + direction], word);
}

// Where an edge of the triangle meets the line.
struct Cut {
    float along;
    float height;
    float angle;
};

void trace_end(Region region, TracedTriangle traced, uint axis, int line, Cut cut) {
    // Of a cell. An end at nearly the node's own height is taken for a part of its surface.
    const float HEIGHT_TOLERANCE = 0.4;
    // Of the depth. So is a ledge just below, or the outline would depend on which rows have a node on that.
    const float LEDGE_TOLERANCE = 0.45;
    // In cells. The rasteriser may put a node this close to the end on either side of it, so both cells are told.
    const float SNAPPING = 1.0 / 64.0;
    float first_cell = floor(cut.along - SNAPPING);
    int node_count = floor(cut.along + SNAPPING) > first_cell ? 4 : 2;
    for (int i = 0; i < node_count; i++) {
        int side = i & 1;
        float along = first_cell + float(i / 2 + side);
        if (!(along >= 0.0 && along < float(side_of(region)))) continue;
        ivec2 column = column_on_line(axis, line, int(along));
        uint direction = side == 0 ? axis : opposite(axis);
        float ahead = side == 0 ? cut.along - along : along - cut.along;
        float reach = saturate(ahead);
        uint layer = 0;
        uint layer_count;
        do {
            Support support = load_support(region, column, layer);
            layer_count = support.layer_count;
            float height = support.height + rise_over(support, vec2(step_toward(direction)) * reach * region.spacing);
            bool is_alike = (support.amount == 0.0) == (traced.is_bare || abs(traced.normal.y) < MIN_SUPPORT_NORMAL_Y);
            bool is_buried_ledge = support.amount > 0.0 && cut.height < height;
            float tolerance = HEIGHT_TOLERANCE * region.spacing;
            if (is_buried_ledge) tolerance = max(tolerance, LEDGE_TOLERANCE * snow.depth);
            if (is_alike && abs(cut.height - height) < tolerance) {
                note_crossing(region, column, layer, direction, pack_crossing(false, reach, cut.angle));
            }
            bool is_overhead = layer == 0 && cut.height - max(height, support.height) > MIN_BRIDGED_STEP * snow.depth;
            if (is_overhead && ahead >= 0.0 && traced.holds_snow && reach * region.spacing < region.max_gap) {
                Word ledge = pack_ledge(reach, traced.id);
                ATOMIC_MAX_WORD(captured_words[ledge_index(region, column, direction)], ledge);
            }
        } while (++layer < layer_count);
    }
}

// Walls are looked for at this height over a node. In the open, one that the snow buries does not count.
float wall_test_height(Region region, uint layer) {
    const float JUST_UNDER = 0.95;
    return JUST_UNDER * max(region.slab, layer == 0 ? snow.depth : 0.0);
}

void trace_wall(Region region, TracedTriangle traced, uint axis, int line, Cut a, Cut b) {
    // In cells. The rasteriser may put a node that is this close to a wall on either side of it, so both are closed.
    const float WALL_THICKNESS = 1.0 / 128.0;
    vec3 normal = along_axis(traced.normal, axis);
    // With two arguments, SwiftShader would answer half a turn for a negative zero.
    float angle = atan(normal.z * (normal.x < 0.0 ? -1.0 : 1.0) / (abs(normal.x) + 1e-9));
    float thickness = WALL_THICKNESS / max(cos(angle), WALL_THICKNESS);
    float slack = WALL_THICKNESS * region.spacing;

    float side = float(side_of(region));
    int first = int(clamp(floor(min(a.along, b.along) - thickness), 0.0, side));
    int last = int(clamp(ceil(max(a.along, b.along) + thickness), -1.0, side - 1.0));
    for (int along = first; along <= last; along++) {
        ivec2 column = column_on_line(axis, line, along);
        uint layer = 0;
        uint layer_count;
        do {
            Support support = load_support(region, column, layer);
            layer_count = support.layer_count;
            float test_height = support.height + wall_test_height(region, layer);
            bool is_hit = test_height >= min(a.height, b.height) - slack
                       && test_height <= max(a.height, b.height) + slack;
            // Snow drifts through leaves and wire, but a room's walls may have cut-outs too.
            if (!is_hit || (traced.is_cut_out && layer == 0)) continue;
            float share = a.height != b.height ? saturate((test_height - a.height) / (b.height - a.height)) : 0.5;
            float reach = mix(a.along, b.along, share) - float(along);
            if (abs(reach) > 1.0 + thickness) continue;
            if (reach >= -thickness) note_crossing(region, column, layer, axis, pack_crossing(true, reach, angle));
            if (reach <= thickness) {
                note_crossing(region, column, layer, opposite(axis), pack_crossing(true, -reach, angle));
            }
        } while (++layer < layer_count);
    }
}

Cut cut_edge(vec3 from, vec3 to, int line) {
    vec3 edge = to - from;
    vec3 point = from + edge * ((float(line) - from.z) / edge.z);
    return Cut(point.x, point.y, atan(-edge.x / edge.z));
}

// `line` is one of lines_through().
void trace_line(Region region, TracedTriangle traced, uint axis, int line) {
    vec3 p = along_axis(traced.corners[0], axis);
    vec3 q = along_axis(traced.corners[1], axis);
    vec3 r = along_axis(traced.corners[2], axis);
    // One corner is alone on its side of the line.
    bvec3 is_before = lessThanEqual(vec3(p.z, q.z, r.z), vec3(line));
    vec3 lone = is_before.x == is_before.y ? r : is_before.x == is_before.z ? q : p;
    Cut a = cut_edge(lone, lone == p ? q : p, line);
    Cut b = cut_edge(lone, lone == r ? q : r, line);

    if (abs(traced.normal.y) < MAX_WALL_NORMAL_Y) trace_wall(region, traced, axis, line, a, b);
    for (int end = 0; end < (traced.is_cut_out ? 0 : 2); end++) trace_end(region, traced, axis, line, end == 0 ? a : b);
}

#endif
