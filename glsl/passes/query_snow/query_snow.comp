// Finds the snow at or under each of some points, on the triangles that are drawn. A thread takes a point.
#version 460
#include "common/workgroup.glsl"
#include "snow/blanket/triangles.glsl"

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

SnowAnswer answer = SnowAnswer(NO_SURFACE, 0.0, 0, 0);

void offer(float top, float support, float point_height) {
    bool is_under = support <= point_height + TOLERANCE * blanket.scale;
    if (is_under && top > answer.height) answer = SnowAnswer(top, max(top - support, 0.0), 1, 0);
}

void offer_triangle(BlanketTriangle triangle, vec3 point) {
    const float ROUNDING = 1e-4;
    mat3 corners = corners_of(triangle);
    vec3 weights = barycentrics_on_ray(corners, Ray(point, -UP));
    if (!triangle.exists || !(area_normal(corners).y > 0.0) || min_component(weights) < -ROUNDING) return;
    vec3 feet = vec3(triangle.vertices[0].foot.y, triangle.vertices[1].foot.y, triangle.vertices[2].foot.y);
    offer((corners * weights).y, dot(feet, weights), point.y);
}

// The triangles of `cell` that start at this corner of it.
void offer_corner(View view, BlanketTileRow tile, Corner corner, uint direction, vec3 point) {
    bool starts_patch = !is_linked(corner.surface.traits, direction);
    uint count = starts_patch ? FAN_TRIANGLES : direction == 0 ? 2 : 0;
    for (uint i = 0; i < count; i++) {
        if (starts_patch) offer_triangle(patch_triangle(view, tile, corner, direction, FAR_PATCH, i < FIRST_RIM_TRIANGLE ? i : 2 * i), point);
        else offer_triangle(sheet_triangle(view, tile, corner, i == 1), point);
    }
}

void main() {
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

    // A bare surface has nodes, but no triangles. Beside one, or at the very edge of the snow, the node's own counts.
    Node nearest = Node(round(place), 0);
    uint layer_count = load_surface(tile.slot, nearest).traits.layer_count;
    SnowAnswer on_triangles = answer;
    for (; nearest.z < layer_count; nearest.z++) {
        SettledNode node = load_settled(tile.slot, nearest);
        bool is_over_answer = node.support > on_triangles.height - on_triangles.depth + 4.0 * spacing_of(tile.level);
        if (on_triangles.is_found == 0 || (node.traits.amount == 0.0 && is_over_answer)) {
            offer(node.support, node.support, query.position.y);
        }
    }
    answers[thread_index()] = answer;
}
