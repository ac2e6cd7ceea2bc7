// What the blanket knows of the weather at any point, such as on a wall, a railing or a flake.
//
// A point shares the weather of the nodes under it. Those behind a wall do not count, so a room stays dry right up
// to its walls.
#ifndef BLANKET_LOOKUP_GLSL
#define BLANKET_LOOKUP_GLSL

#include "snow/blanket/tiles.glsl"

struct Exposure {
    float supply; // the share of the snowfall that gets here
    float warmth;
    bool is_lowest_floor;
};

const Exposure UNKNOWN_EXPOSURE = Exposure(0.0, 0.0, true);

// What counts for a point on a floor that has no node. A wide floor may be that of a room over an arcade, so it
// stays dry. A narrow one is far more likely a sill over the pavement.
const bool OWN_FLOOR = false;
const bool ANY_FLOOR = true;

// The node of a column whose air holds a height.
struct Floor {
    Node node;
    SettledNode settled;
    bool is_found; // false inside a solid, and on floors that have no node
};

Floor floor_under(uint slot, ivec2 column, float height, float tolerance, bool takes_any_floor) {
    Floor found;
    found.node = Node(column, 0);
    found.settled = load_settled(slot, found.node);
    while (found.settled.support > height + tolerance && found.node.z + 1 < found.settled.traits.layer_count) {
        found.node.z++;
        found.settled = load_settled(slot, found.node);
    }
    float above = height - found.settled.support;
    found.is_found = above >= -tolerance && (found.node.z == 0 || takes_any_floor || above < found.settled.headroom);
    return found;
}

// 1 if a wall in the cell stands beyond the point as seen from the node, -1 if one stands between them, and else 0.
// `to_point` is in cells, and `to_middle` points to the middle of the cell.
int side_of_walls(uint slot, Floor found, vec2 to_point, ivec2 to_middle, vec2 sight) {
    // In cells. Borders stay clear of their wall, and what is seen in between is on the camera's side.
    const float SEAM = 0.08;
    // A steep or bare top has a border toward every neighbour, and none of those is a wall.
    if (found.node.z == 0 && found.settled.traits.amount == 0.0) return 0;
    int side = 0;
    for (uint axis = 0; axis < 2; axis++) {
        uint direction = to_middle[axis] > 0 ? axis : opposite(axis);
        if (!found.is_found || is_linked(found.settled.traits, direction)) continue;
        Border border = unpack_border(load_borders(slot, found.node), direction);
        if (border.kind != BORDER_WALL) continue;
        vec2 normal = border_normal(border, direction);
        float beyond = dot(to_point - vec2(step_toward(direction)) * border.reach, normal);
        side = side < 0 || beyond > (dot(sight, normal) > 0.0 ? SEAM : 0.0) ? -1 : 1;
    }
    return side;
}

// The direction of the camera's ray through a relative position. It is not of unit length.
vec3 line_of_sight(vec3 position) { return HAS_ORTHOGRAPHIC_CAMERA ? frame.camera.forward : position; }

// A point this far under a node still counts as on it.
float floor_tolerance(BlanketTileRow tile) {
    // In metres: half of the least height of a room.
    const float MIN_TOLERANCE = 0.16;
    return max(MIN_TOLERANCE * blanket.scale, spacing_of(tile.level));
}

// `slope` is that of the surface that the position lies on.
Exposure exposure_in_tile(BlanketTileRow tile, vec3 position, vec2 slope, bool takes_any_floor) {
    float spacing = spacing_of(tile.level);
    float tolerance = floor_tolerance(tile);
    vec2 place = place_in_tile(tile, position);
    float height = position.y + frame.camera.eye.y;

    // Sums of supply, warmth and weight: of all corners, and of those known to be on this side of a wall.
    vec3 of_all = vec3(0);
    vec3 of_this_side = vec3(0);
    float min_supply = 1.0;
    bool is_in_doubt = false;
    bool is_lowest_floor = true;
    for (int i = 0; i < 4; i++) {
        ivec2 corner = square_corner(i);
        ivec2 column = ivec2(place) + corner;
        vec2 to_point = place - vec2(column);
        float height_there = height - dot(slope, to_point) * spacing;
        Floor found = floor_under(tile.slot, column, height_there, tolerance, takes_any_floor);
        bool is_standing = height - found.settled.support < 2.0 * tolerance;
        // High over open ground, the shelter beside it no longer counts.
        float supply = !found.is_found ? 0.0 : found.node.z == 0 && !is_standing ? 1.0 : found.settled.traits.supply;
        float weight = (1.0 - abs(to_point.x)) * (1.0 - abs(to_point.y)) + 1e-4;
        vec3 weighted = vec3(supply, found.settled.warmth, 1) * weight;
        int side = side_of_walls(tile.slot, found, to_point, 1 - 2 * corner, line_of_sight(position).xz);

        of_all += weighted;
        if (side > 0) of_this_side += weighted;
        // A point on the floor behind a wall is indoors. One higher up may be on the roof.
        min_supply = min(min_supply, side >= 0 ? supply : is_standing ? 0.0 : 1.0);
        is_lowest_floor = is_lowest_floor && (!found.is_found || found.settled.traits.is_lowest_floor);
        is_in_doubt = is_in_doubt || side < 0 || !found.is_found;
    }
    vec2 on_this_side = of_this_side.xy / of_this_side.z;
    if (of_this_side.z > 0.0) return Exposure(on_this_side.x, on_this_side.y, is_lowest_floor);
    return Exposure(is_in_doubt ? min_supply : of_all.x / of_all.z, of_all.y / of_all.z, is_lowest_floor);
}

// What is seen at a wall is on the camera's side of it. This moves a relative position there.
vec3 toward_camera(vec3 position, float metres) {
    return position - normalize_or(line_of_sight(position), UP) * vec3(1, 0, 1) * (metres * blanket.scale);
}

// False where the frame has no tile. `normal` is that of the surface at the relative position.
bool look_up_exposure(vec3 position, vec3 normal, bool takes_any_floor, out Exposure exposure) {
    const float MIN_LYING_NORMAL_Y = 0.3;
    // A point on a wall is looked up this many cells in front of it.
    const float WALL_CLEARANCE = 0.25;
    // An `out` parameter that is never written overwrites the caller's variable with anything, NaN included.
    exposure = UNKNOWN_EXPOSURE;
    BlanketTileRow tile;
    if (!find_tile_at(position, tile)) return false;
    bool is_lying = normal.y > MIN_LYING_NORMAL_Y;
    // The top of a wall is under the roof, and not on it.
    vec3 off_wall = normal * (WALL_CLEARANCE * spacing_of(tile.level)) - UP * floor_tolerance(tile);
    vec3 in_air = is_lying ? position : position + off_wall;
    exposure = exposure_in_tile(tile, in_air, is_lying ? -normal.xz / normal.y : vec2(0), takes_any_floor);
    return true;
}

#endif
