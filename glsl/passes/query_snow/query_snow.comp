// Finds the snow at or under each of some points, on the triangles that are drawn. A thread takes a point.
#version 460
#include "common/workgroup.glsl"
#include "snow/blanket/triangles.glsl"
#include "snow/blanket/unshaped.glsl"

// shared with Rust
struct SnowQuery {
    vec3 position; // from the corner of its tile, with the scene's y
    uint tile; // in the table
};

struct SnowAnswer {
    float height;
    float depth;
    uint is_found;
    uint unused;
};

layout(push_constant) uniform QueryConstants {
    uint count;
} query_batch;
// end of shared

layout(set = PASS_SET) readonly restrict buffer Queries { SnowQuery queries[]; };
layout(set = PASS_SET) writeonly restrict buffer Answers { SnowAnswer answers[]; };

// A surface may be this many metres over a point and still count as under it.
const float TOLERANCE = 0.1;

const SnowAnswer NO_ANSWER = SnowAnswer(NO_SURFACE, 0.0, 0, 0);

SnowAnswer answer = NO_ANSWER;
// Snow stays a hair clear of a wall. A point in that crack takes the nearest snow.
SnowAnswer nearby_answer = NO_ANSWER;
float nearby_distance = 1e30;

// Of the triangle that gave the answer.
float unshaped_thickness = -1.0;
bool is_on_lowest_floor = true;

bool is_under(float support, vec3 point) { return support <= point.y + TOLERANCE * blanket.scale; }

void offer_triangle(uint slot, BlanketTriangle triangle, vec3 point) {
    const float ROUNDING = 1e-4;
    mat3 corners = corners_of(triangle);
    if (!triangle.exists || !(area_normal(corners).y > 0.0)) return;
    vec3 on_ray = barycentrics_on_ray(corners, Ray(point, -UP));
    vec3 weights = clamp_barycentrics(on_ray);
    vec3 top = corners * weights;
    vec3 feet = vec3(triangle.vertices[0].foot.y, triangle.vertices[1].foot.y, triangle.vertices[2].foot.y);
    float support = dot(feet, weights);
    if (!is_under(support, point)) return;

    SnowAnswer offered = SnowAnswer(top.y, max(top.y - support, 0.0), 1, 0);
    if (min_component(on_ray) >= -ROUNDING && top.y > answer.height) {
        answer = offered;
        unshaped_thickness = HAS_SHAPING ? INTERPOLATE_UNSHAPED(slot, triangle.vertices, weights) : -1.0;
        is_on_lowest_floor = triangle.vertices[1].traits.is_lowest_floor;
    }
    if (distance(top.xz, point.xz) < nearby_distance) {
        nearby_answer = offered;
        nearby_distance = distance(top.xz, point.xz);
    }
}

// A bare surface has nodes, but no triangles. This is the highest of a column that is under the point.
SnowAnswer bare_answer(uint slot, ivec2 column, vec3 point) {
    uint layer_count = load_surface(slot, Node(column, 0)).traits.layer_count;
    for (uint layer = 0; layer < layer_count; layer++) {
        SettledNode node = load_settled(slot, Node(column, layer));
        if (!is_under(node.support, point)) continue;
        return node.traits.amount == 0.0 ? SnowAnswer(node.support, 0.0, 1, 0) : NO_ANSWER;
    }
    return NO_ANSWER;
}

// The triangles of a cell that start at this corner of it: the top of a patch, or else the two of a sheet.
void offer_corner(View view, BlanketTileRow tile, Corner corner, uint direction, vec3 point) {
    bool starts_patch = !is_linked(corner.surface.traits, direction);
    uint count = starts_patch ? FAN_TRIANGLES : direction == 0 ? 2 : 0;
    for (uint i = 0; i < count; i++) {
        // The fan's fifth triangle is numbered after the four of a far patch's rim.
        uint index = i < FIRST_RIM_TRIANGLE ? i : 2 * i;
        BlanketTriangle triangle;
        if (starts_patch) triangle = patch_triangle(view, tile, corner, direction, FAR_PATCH, index);
        else triangle = sheet_triangle(view, tile, corner, i == 1);
        offer_triangle(tile.slot, triangle, point);
    }
}

// Marks are finer than the triangles.
void shape_answer(Plan plan) {
    float support = answer.height - answer.depth;
    Shaped shaped = shape_snow(Spot(plan, vec2(support), is_on_lowest_floor, 0.0), unshaped_thickness);
    if (shaped.clearance >= MAX_SHAPING_BLUR) return;
    answer.height = support + shaped.thickness;
    answer.depth = shaped.thickness;
}

void main() {
    const float CRACK_CELLS = 0.05;
    const float MIN_ROOF_CELLS = 4.0;
    if (thread_index() >= query_batch.count) return;
    SnowQuery query = queries[thread_index()];
    BlanketTileRow tile = load_blanket_tile(query.tile);
    View view = frame.camera;
    view.eye = vec3(column_in_scene(tile, ivec2(BLANKET_MARGIN)), 0).xzy;
    view.eye_remainder = vec3(0);
    vec2 place = (query.position.xz - blanket.grid_offset) / spacing_of(tile.level) + float(BLANKET_MARGIN);
    ivec2 cell = clamp(ivec2(place), BLANKET_MARGIN, BLANKET_MARGIN + BLANKET_CELLS - 1);

    // From each corner, the cell lies between one direction and the next.
    for (uint direction = 0; direction < DIRECTIONS; direction++) {
        ivec2 column = cell + cell - cell_of_patch(Node(cell, 0), direction);
        uint layer_count = load_surface(tile.slot, Node(column, 0)).traits.layer_count;
        for (uint layer = 0; layer < layer_count; layer++) {
            Corner corner = corner_at(tile.slot, Node(column, layer));
            if (corner.surface.traits.amount > 0.0) offer_corner(view, tile, corner, direction, query.position);
        }
    }

    if (unshaped_thickness >= 0.0) shape_answer(Plan(view.eye.xz, query.position.xz));
    if (answer.is_found == 0 && nearby_distance < CRACK_CELLS * spacing_of(tile.level)) answer = nearby_answer;

    // A bare roof lies over whatever snow was found. Where none was, the point is on any bare corner's surface.
    ivec2 nearest = ivec2(round(place));
    ivec2 to_others = 1 - 2 * (nearest - cell);
    float min_height = answer.height - answer.depth + MIN_ROOF_CELLS * spacing_of(tile.level);
    for (int i = 0; i < 4 && (i == 0 || answer.is_found == 0); i++) {
        SnowAnswer bare = bare_answer(tile.slot, nearest + to_others * square_corner(i), query.position);
        if (bare.height > min_height) answer = bare;
    }
    // A corner that the snow cuts is bare.
    if (answer.is_found == 0) {
        answer = SnowAnswer(nearby_answer.height - nearby_answer.depth, 0.0, nearby_answer.is_found, 0);
    }
    answers[thread_index()] = answer;
}
