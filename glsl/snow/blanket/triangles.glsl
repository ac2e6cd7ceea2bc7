// The blanket's triangles. Drawing, shadows, queries and baking all fetch them here.
#ifndef BLANKET_TRIANGLES_GLSL
#define BLANKET_TRIANGLES_GLSL

#include "common/noise.glsl"
#include "snow/blanket/blocks.glsl"
#include "snow/blanket/cells.glsl"
#include "snow/thickness.glsl"

// The rim is an arc of twice this angle over the snow's thickness at the border.
const float RIM_HALF_ANGLE = 1.25;
// In metres.
const float MAX_ICICLE_LENGTH = 0.7;

// Parts are numbered so that no two vertices of one node have the same number. The node itself is part 0.
const uint FIRST_BORDER_PART = 1;
const uint PARTS_PER_POINT = 16;
const uint FIRST_ICICLE_PART = 8;

struct BlanketVertex {
    vec3 position;
    vec3 foot;
    vec3 normal;
    float thinness; // of a rim that stands free; 0 on top
    Node node; // the one that it belongs to
    uint part;
    NodeTraits traits;
};

struct BlanketTriangle {
    BlanketVertex vertices[3];
    bool exists;
    bool has_body;
    bool is_top;
    bool is_icicle;
};

mat3 corners_of(BlanketTriangle triangle) {
    return mat3(triangle.vertices[0].position, triangle.vertices[1].position, triangle.vertices[2].position);
}

vec3 normal_of_slope(vec2 slope) { return vec3(-slope.x, 1, -slope.y) * normal_y_of(slope); }

BlanketVertex node_vertex(View view, BlanketTileRow tile, Corner corner) {
    SurfaceNode surface = corner.surface;
    vec3 position = node_position(view, tile, corner.node.xy, surface.top);
    return BlanketVertex(position, position - UP * surface.lift, normal_of_slope(surface.slope), 0.0, corner.node, 0,
                         surface.traits);
}

BlanketTriangle sheet_triangle(View view, BlanketTileRow tile, Corner first, bool is_second) {
    Sheet sheet = find_sheet(tile.slot, first);
    BlanketTriangle triangle;
    triangle.vertices[0] = node_vertex(view, tile, first);
    triangle.vertices[1] = node_vertex(view, tile, is_second ? sheet.across : sheet.along_z);
    triangle.vertices[2] = node_vertex(view, tile, is_second ? sheet.along_x : sheet.across);
    triangle.exists = sheet.is_whole && is_within_cells(first.node.xy, 1);
    triangle.has_body = sheet.has_body;
    triangle.is_top = true;
    triangle.is_icicle = false;
    return triangle;
}

// A point of the blanket's outline, from which the rim hangs.
struct BorderPoint {
    BlanketVertex top;
    vec2 edge_normal;
    vec2 outward; // where the rim bulges to
    vec2 support_slope;
    float lift;
    float rim_height; // the same over the levelled support, so that the rim does not follow every ledge
    uint kind;
};

// Carries the surface of a node on to a point beside it.
BorderPoint extend_to(BlanketVertex node, SurfaceNode surface, vec2 offset) {
    BorderPoint point;
    point.support_slope = surface.slope - surface.lift_slope;
    point.lift = surface.lift + dot(surface.lift_slope, offset);
    point.top = node;
    point.top.foot += vec3(offset.x, dot(point.support_slope, offset), offset.y);
    point.top.position = point.top.foot + UP * point.lift;
    return point;
}

BorderPoint border_crossing(View view, BlanketTileRow tile, Corner corner, uint direction) {
    // The snow's own fall is smooth along a ragged edge. Where there is none, the edge's normal decides.
    const float EDGE_NORMAL_WEIGHT = 0.15;
    const float MAX_RIM_DROOP = 0.3;
    const float MAX_RIM_LIFT = 0.45;
    Border border = unpack_border(load_borders(tile.slot, corner.node), direction);
    vec2 offset = vec2(step_toward(direction)) * border.reach * spacing_of(tile.level);
    BorderPoint point = extend_to(node_vertex(view, tile, corner), corner.surface, offset);
    point.top.part = FIRST_BORDER_PART + 2 * direction * PARTS_PER_POINT;
    point.edge_normal = border_normal(border, direction);
    vec2 falling = -corner.surface.lift_slope;
    falling -= point.edge_normal * min(dot(falling, point.edge_normal), 0.0);
    point.outward = normalize(falling + point.edge_normal * EDGE_NORMAL_WEIGHT);
    point.kind = border.kind;
    float thickness = max(point.lift, 0.0);
    float levelling = snow.depth * load_settled(tile.slot, corner.node).smoothing_share;
    point.rim_height = thickness - clamp(levelling, -MAX_RIM_DROOP * thickness, MAX_RIM_LIFT * thickness);
    return point;
}

// Where the edges through two crossings meet, if that is in their cell, and else halfway between them.
vec2 meeting_of_edges(BorderPoint a, BorderPoint b, vec2 cell_low, float spacing) {
    const float MIN_BEND_SINE = 0.12;
    const float MAX_CELLS_FROM_MIDDLE = 0.8;
    vec2 from_a_to_b = b.top.foot.xz - a.top.foot.xz;
    vec2 along_a = perpendicular(a.edge_normal);
    float bend_sine = dot(along_a, b.edge_normal);
    vec2 meeting = a.top.foot.xz + along_a * (dot(from_a_to_b, b.edge_normal) / bend_sine);
    vec2 from_middle = abs((meeting - cell_low) / spacing - 0.5);
    bool is_corner = abs(bend_sine) > MIN_BEND_SINE && max(from_middle.x, from_middle.y) < MAX_CELLS_FROM_MIDDLE;
    return is_corner ? clamp(meeting, cell_low, cell_low + spacing) : a.top.foot.xz + from_a_to_b / 2.0;
}

// The point of the outline between a patch's two crossings.
BorderPoint border_corner(BorderPoint a, BorderPoint b, vec2 cell_low, float spacing) {
    vec2 plan = meeting_of_edges(a, b, cell_low, spacing);
    float support_of_a = a.top.foot.y + dot(a.support_slope, plan - a.top.foot.xz);
    float support_of_b = b.top.foot.y + dot(b.support_slope, plan - b.top.foot.xz);
    BorderPoint point = a;
    point.lift = (a.lift + b.lift) / 2.0;
    point.rim_height = (a.rim_height + b.rim_height) / 2.0;
    point.support_slope = (a.support_slope + b.support_slope) / 2.0;
    point.top.foot = vec3(plan.x, (support_of_a + support_of_b) / 2.0, plan.y);
    point.top.position = point.top.foot + UP * point.lift;
    point.top.normal = normalize(a.top.normal + b.top.normal);
    point.top.part += PARTS_PER_POINT;
    vec2 outward = a.outward + b.outward;
    point.outward = outward / max(length(outward), 0.5);
    point.kind = min(a.kind, b.kind);
    return point;
}

// Ring 0 is the edge of the top, and the last lies on the support. Against a wall, the second already does.
BlanketVertex rim_vertex(BorderPoint point, uint ring, uint band_count) {
    if (ring == 0) return point.top;
    if (point.kind == BORDER_WALL) ring = band_count;
    float thickness = point.rim_height;
    float room = float(clamp(point.kind, BORDER_FLUSH, BORDER_OPEN) - BORDER_FLUSH) / float(BORDER_OPEN - BORDER_FLUSH);
    float angle = RIM_HALF_ANGLE * (1.0 - 2.0 * float(ring) / float(band_count));
    float radius = thickness / (2.0 * sin(RIM_HALF_ANGLE));
    vec2 bulge = point.outward * (radius * (cos(angle) - cos(RIM_HALF_ANGLE)) * room);
    float height = max(point.lift, 0.0) - thickness / 2.0 + radius * sin(angle) + dot(point.support_slope, bulge);

    BlanketVertex vertex = point.top;
    vertex.position = vertex.foot;
    if (ring < band_count) vertex.position += vec3(bulge.x, height, bulge.y);
    // A rim without room is shaded as round, but never as overhanging.
    float rise = angle > 0.0 ? sin(angle) : sin(angle) * room;
    vertex.normal = normalize(vec3(point.outward.x * cos(angle), rise + 0.01, point.outward.y * cos(angle)));
    vertex.thinness = room * thinness_of(thickness) * (1.0 - 0.5 * sin(angle));
    vertex.part += ring;
    return vertex;
}

// Meltwater freezes as it drips from eaves. An icicle may hang wherever they cross a line of this grid, in metres.
const float ICICLE_SPACING = 0.125;

float icicle_length(BlanketTileRow tile, BorderPoint point, uint direction) {
    const float MAX_RISE_OUTWARD = 0.05;
    const float MAX_RISE_ALONG = 0.25;
    vec2 grid = column_in_scene(tile, point.top.node.xy) / (ICICLE_SPACING * blanket.scale);
    vec2 line_and_way = (direction & 1u) == 0 ? grid.yx : grid;
    bool is_on_grid = spacing_of(tile.level) <= ICICLE_SPACING * blanket.scale && fract(line_and_way.x) == 0.0;
    bool drips = dot(point.support_slope, point.edge_normal) < MAX_RISE_OUTWARD
              && abs(dot(point.support_slope, perpendicular(point.edge_normal))) < MAX_RISE_ALONG;
    if (point.kind != BORDER_EAVES || !is_on_grid || !drips) return 0.0;

    vec3 random = random_fractions(uvec3(ivec3(line_and_way.x, floor(line_and_way.y / 16.0), direction)));
    float in_clusters = value_noise(vec2(line_and_way.x * 0.13, direction)).x;
    float growth = smoothstep(0.0, 0.35, snow.melt) * smoothstep(0.0, 0.04, point.lift);
    float share = max(random.x * random.x * (0.5 + in_clusters) - 0.12, 0.0);
    return MAX_ICICLE_LENGTH * blanket.scale * min(share, 1.0) * growth;
}

// Corners 0 to 2 are its root, counter-clockwise from above, and 3 is its tip.
BlanketVertex icicle_vertex(BorderPoint point, float icicle_length, uint corner) {
    const float RADIUS_PER_ROOT_OF_LENGTH = 0.034;
    float radius = RADIUS_PER_ROOT_OF_LENGTH * sqrt(icicle_length * blanket.scale);
    float angle = float(corner) * FULL_TURN / 3.0;
    vec2 spoke = point.edge_normal * cos(angle) + vec2(point.edge_normal.y, -point.edge_normal.x) * sin(angle);
    bool is_tip = corner == 3;
    vec2 aside = (point.edge_normal * 0.9 + (is_tip ? vec2(0) : spoke)) * radius;
    BlanketVertex vertex = point.top;
    vertex.position = vertex.foot + vec3(aside.x, is_tip ? -icicle_length : min(radius, point.lift / 2.0), aside.y);
    vertex.normal = is_tip ? -UP : vec3(spoke.x, 0, spoke.y);
    vertex.part += FIRST_ICICLE_PART + corner;
    return vertex;
}

BlanketTriangle patch_triangle(View view, BlanketTileRow tile, Corner first, uint direction, uint form, uint index) {
    uint band_count = rim_band_count(form);
    uint end_of_rim = FIRST_RIM_TRIANGLE + 4 * band_count;
    uint in_fan = index == end_of_rim ? FAN_TRIANGLES - 1 : index;
    Fan fan = walk_fan(tile.slot, first, direction, in_fan);
    BorderPoint start = border_crossing(view, tile, first, direction);
    BorderPoint end = border_crossing(view, tile, fan.last, fan.last_direction);
    vec2 cell_low = node_position(view, tile, cell_of_patch(first.node, direction), 0.0).xz;
    BorderPoint middle = border_corner(start, end, cell_low, spacing_of(tile.level));

    BlanketTriangle triangle;
    triangle.has_body = fan.max_lift > 0.0;
    triangle.is_icicle = index > end_of_rim;
    triangle.is_top = index < FIRST_RIM_TRIANGLE || index == end_of_rim;
    if (triangle.is_top) {
        triangle.vertices[0] = middle.top;
        triangle.vertices[1] = in_fan == 0 ? start.top : node_vertex(view, tile, fan.before);
        triangle.vertices[2] = in_fan == fan.corner_count ? end.top : node_vertex(view, tile, fan.after);
        triangle.exists = in_fan <= fan.corner_count;
    } else if (triangle.is_icicle) {
        float hanging = IS_MELTING ? icicle_length(tile, start, direction) : 0.0;
        uint side = index - end_of_rim - 1;
        triangle.vertices[0] = icicle_vertex(start, hanging, side);
        triangle.vertices[1] = icicle_vertex(start, hanging, 3);
        triangle.vertices[2] = icicle_vertex(start, hanging, (side + 1) % 3);
        triangle.exists = hanging > 0.0;
    } else {
        // The outline runs from the end through the middle to the start.
        uint in_rim = index - FIRST_RIM_TRIANGLE;
        uint band = in_rim / 4;
        BorderPoint from = (in_rim & 2u) == 0 ? end : middle;
        BorderPoint to = (in_rim & 2u) == 0 ? middle : start;
        bool is_lower = (in_rim & 1u) == 0;
        triangle.vertices[0] = rim_vertex(from, band, band_count);
        triangle.vertices[1] = rim_vertex(is_lower ? from : to, band + 1, band_count);
        triangle.vertices[2] = rim_vertex(to, is_lower ? band + 1 : band, band_count);
        triangle.exists = band == 0 || (is_lower ? from.kind : to.kind) != BORDER_WALL;
    }
    return triangle;
}

// `block` is counted within the tile, and `number` is that of a sheet's triangle.
BlanketTriangle fetch_sheet_triangle(View view, BlanketTileRow tile, uint block, uint number) {
    PieceTriangle wanted = triangle_numbered(number);
    return sheet_triangle(view, tile, corner_at(tile.slot, node_of_block(block, wanted.piece)), wanted.index == 1);
}

BlanketTriangle fetch_patch_triangle(View view, BlanketTileRow tile, uint block, uint number) {
    PieceTriangle wanted = triangle_numbered(number);
    Corner first = corner_at(tile.slot, node_of_block(block, wanted.piece % BLOCK_NODES));
    return patch_triangle(view, tile, first, wanted.piece / BLOCK_NODES, wanted.form, wanted.index);
}

// For a triangle of either kind.
BlanketTriangle fetch_blanket_triangle(View view, BlanketTileRow tile, uint block, uint number) {
    if (triangle_numbered(number).form == SHEET) return fetch_sheet_triangle(view, tile, block, number);
    return fetch_patch_triangle(view, tile, block, number);
}

// The corners as they are drawn. Far away, the snow sinks into its support and leaves only its colour.
mat3 drawn_corners(View view, BlanketTileRow tile, BlanketTriangle triangle) {
    // Between its nodes, the blanket can lie this share of their spacing above a hollow.
    const float SINKING = 0.25;
    mat3 corners;
    for (int i = 0; i < 3; i++) {
        BlanketVertex vertex = triangle.vertices[i];
        float fade = body_fade(snow.depth, pixel_size_around(camera_relative(view, vertex.foot)));
        corners[i] = mix(vertex.foot - UP * (SINKING * spacing_of(tile.level)), vertex.position, fade);
    }
    return corners;
}

#endif
