// Puts the snow's body into the visibility buffer. It was rasterised into a layer of its own. Where it is nearest,
// the pixel gets a word for the mesh's triangle beneath, at the snow's depth. So snow is shaded by the material that
// it lies on, and shading needs to know neither the blanket nor the caps.
//
// Most pixels show a plain sheet. The others are queued for a second dispatch, whose longer code would slow all down.
#version 460
#define VISIBILITY_ACCESS
#include "common/queue_writer.glsl"
#include "passes/snow_body/body.glsl"
#include "passes/snow_body/carve.glsl"
#include "passes/visibility/buffer.glsl"
#include "snow/blanket/triangles.glsl"
#include "snow/cap.glsl"
#include "world/triangle.glsl"

layout(constant_id = FIRST_PASS_CONSTANT) const bool TAKES_QUEUE = false;
const uint PIXEL_QUEUE = 0;

uint first_queue_head() { return 0; }

struct SnowHit {
    SnowBody body;
    Word support; // the id of the triangle beneath
    float depth;
    bool is_there;
    bool needs_carving; // which only the second dispatch does
};

// A coarse tile can miss a narrow path. Then the pixel shows a bare surface just under the snow.
bool may_hide_a_path(BlanketTileRow tile, Ray ray, Word snow_word, Word beneath) {
    const float MIN_SPACING = 0.4;
    float spacing = spacing_of(tile.level);
    if (spacing < MIN_SPACING * blanket.scale || beneath == NO_WORD) return false;
    float to_snow = distance_at(frame.camera, unpack_depth(snow_word));
    float onward = distance_at(frame.camera, unpack_depth(beneath)) - to_snow;
    if (onward * length(ray.direction.xz) > spacing) return false;
    TriangleId id = unpack_id(beneath);
    ShapeRow shape = load_shape(load_instance(frame.camera, id.slot).shape);
    return snow_amount(load_triangle(mesh_of(shape), id.number).flags) == 0.0;
}

// Unlike a window, a path is about level.
bool is_level(Word word) {
    const float MIN_NORMAL_Y = 0.8;
    TriangleId id = unpack_id(word);
    Instance instance = load_instance(frame.camera, id.slot);
    mat3 corners = fetch_triangle(instance, load_shape(instance.shape), id.number).corners;
    return abs(normalize_or(area_normal(corners), UP).y) > MIN_NORMAL_Y;
}

BlanketTileRow blanket_tile_of(Word word) {
    return load_blanket_tile(unpack_blanket_id(word).slot / BLANKET_TILE_BLOCKS);
}

// Straight triangles cut the corners of a sharp roof, so a rim can come through one that has no thickness.
bool is_under_a_roof(Ray ray, float depth, Word beneath) {
    // In metres.
    const float NEARBY = 0.3;
    float ahead = distance_at(frame.camera, depth);
    float nearby = NEARBY * blanket.scale / length(ray.direction);
    bool is_backed = beneath != NO_WORD && distance_at(frame.camera, unpack_depth(beneath)) < ahead + nearby;
    vec3 before = point_on(ray, max(ahead - 2.0 * nearby, 0.0));
    if (!is_backed || ray.direction.y <= 0.0 || pixel_size_around(before) > max_exact_cap_pixel_size()) return false;
    Exposure exposure;
    return look_up_exposure(before, UP, ANY_FLOOR, exposure) && exposure.supply == 0.0;
}

bool is_near_shapes(BlanketTriangle triangle) {
    return triangle.vertices[0].traits.is_near_shapes || triangle.vertices[1].traits.is_near_shapes
        || triangle.vertices[2].traits.is_near_shapes;
}

void carve_hit(inout SnowHit hit, Ray ray, BlanketTileRow tile, BlanketTriangle triangle, vec3 weights) {
    float ahead = distance_at(frame.camera, hit.depth);
    vec3 foot = INTERPOLATE(triangle.vertices, foot, weights);
    float lift = INTERPOLATE(triangle.vertices, position.y, weights) - foot.y;
    bool is_lowest_floor = triangle.vertices[0].traits.is_lowest_floor && triangle.vertices[1].traits.is_lowest_floor
                        && triangle.vertices[2].traits.is_lowest_floor;
    Slab slab;
    slab.spot = spot_at(vec3(point_on(ray, ahead).xz, foot.y).xzy, is_lowest_floor, pixel_size_around(foot) / 2.0);
    slab.slope = -hit.body.normal.xz / max(hit.body.normal.y, 0.1);
    slab.unshaped = INTERPOLATE_UNSHAPED(tile.slot, triangle.vertices, weights);
    slab.lift = lift;
    slab.spacing = spacing_of(tile.level);
    Carved carved = carve(slab, ray.direction);
    hit.depth = depth_at(frame.camera, ahead + carved.onward);
    hit.body.normal = normal_of_slope(carved.slope);
    hit.body.amount = packed_amount(hit.body.amount, carved.shaped.packing);
    hit.is_there = hit.is_there && body_height(carved.shaped.thickness) > 0.0 && is_in_depth_range(hit.depth);
}

SnowHit hit_blanket(Ray ray, Word word, Word beneath) {
    TriangleId id = unpack_blanket_id(word);
    BlanketTileRow tile = blanket_tile_of(word);
    uint block = id.slot % BLANKET_TILE_BLOCKS;
    BlanketTriangle triangle;
    if (TAKES_QUEUE) triangle = fetch_blanket_triangle(frame.camera, tile, block, id.number);
    else triangle = fetch_sheet_triangle(frame.camera, tile, block, id.number);
    vec3 weights = clamp_barycentrics(barycentrics_on_ray(drawn_corners(frame.camera, tile, triangle), ray));

    SnowHit hit;
    hit.body.normal = normalize_or(INTERPOLATE(triangle.vertices, normal, weights), UP);
    hit.body.supply = INTERPOLATE(triangle.vertices, traits.supply, weights);
    hit.body.amount = INTERPOLATE(triangle.vertices, traits.amount, weights);
    hit.body.thinness = INTERPOLATE(triangle.vertices, thinness, weights);
    hit.body.is_ice = triangle.is_icicle;

    float heaviest = max_component(weights);
    Node nearest = weights.x == heaviest ? triangle.vertices[0].node
                 : weights.y == heaviest ? triangle.vertices[1].node : triangle.vertices[2].node;
    hit.support = load_support_id(tile.slot, nearest);
    hit.is_there = !(TAKES_QUEUE && may_hide_a_path(tile, ray, word, beneath) && is_level(beneath));
    hit.depth = unpack_depth(word);
    if (TAKES_QUEUE && !triangle.is_top && is_under_a_roof(ray, hit.depth, beneath)) hit.is_there = false;
    hit.needs_carving = HAS_SHAPING && triangle.is_top && is_near_shapes(triangle);
    if (TAKES_QUEUE && hit.needs_carving) carve_hit(hit, ray, tile, triangle, weights);
    return hit;
}

SnowHit hit_cap(Ray ray, Word word) {
    const float WALL_CLEARANCE = 0.04;
    TriangleId id = unpack_id(word);
    Instance instance = load_instance(frame.camera, id.slot);
    ShapeRow shape = load_shape(instance.shape);
    // The word has the depth. For the normal, the cap as it would be in the open is near enough.
    CapTriangle cap = fetch_cap_triangle(frame.camera, instance, shape, id.number, false);
    vec3 weights = clamp_barycentrics(barycentrics_on_ray(cap.corners, ray));

    // A long cap knows the weather only at its ends, and may run through a wall between them.
    vec3 foot = INTERPOLATE(cap.vertices, foot, weights);
    Exposure exposure;
    bool is_near = pixel_size_around(foot) < max_exact_cap_pixel_size();
    vec3 beside_wall = toward_camera(foot, WALL_CLEARANCE);
    if (!is_near || !look_up_exposure(beside_wall, UP, ANY_FLOOR, exposure)) exposure.supply = 1.0;
    SnowHit hit;
    hit.body.normal = normalize_or(INTERPOLATE(cap.vertices, normal, weights), UP);
    hit.body.supply = exposure.supply;
    hit.body.amount = min(snow_amount(load_triangle(mesh_of(shape), cap.source).flags), 1.0);
    float on_rim = dot(vec3(cap.vertices[0].is_on_rim, cap.vertices[1].is_on_rim, cap.vertices[2].is_on_rim), weights);
    hit.body.thinness = on_rim * thinness_of(INTERPOLATE(cap.vertices, height, weights));
    hit.body.is_ice = false;
    hit.support = pack_id(id.slot, cap.source);
    hit.depth = unpack_depth(word);
    hit.is_there = exposure.supply > 0.0;
    hit.needs_carving = false;
    return hit;
}

// Snow that ends on an edge of a mesh is as near as that, but for rounding. It would show through a thin wall.
bool is_in_front(float depth, Word beneath) {
    const float MIN_LEAD = 1e-4;
    return depth * (1.0 - (HAS_ORTHOGRAPHIC_CAMERA ? 0.0 : MIN_LEAD)) > unpack_depth(beneath);
}

bool is_plain_sheet(Ray ray, Word word, Word beneath) {
    if (!is_of_blanket(word) || triangle_numbered(unpack_blanket_id(word).number).form != SHEET) return false;
    return !may_hide_a_path(blanket_tile_of(word), ray, word, beneath);
}

// Returns false if the pixel must wait for the second dispatch.
bool resolve_snow(ivec2 pixel, Word word, Word beneath) {
    Word body_word = NO_WORD;
    if (is_less(beneath, word)) {
        Ray ray = pixel_ray(frame.camera, pixel);
        if (!TAKES_QUEUE && !is_plain_sheet(ray, word, beneath)) return false;
        SnowHit hit;
        if (!TAKES_QUEUE || is_of_blanket(word)) hit = hit_blanket(ray, word, beneath);
        else hit = hit_cap(ray, word);
        if (!TAKES_QUEUE && hit.needs_carving) return false;
        if (hit.is_there && is_in_front(hit.depth, beneath)) {
            visibility[pixel_index(pixel, OPAQUE_LAYER)] = pack_visibility(hit.depth, hit.support);
            body_word = pack_snow_body(hit.body);
        }
    }
    visibility[pixel_index(pixel, SNOW_LAYER)] = body_word;
    return true;
}

void main() {
    if (TAKES_QUEUE && thread_index() >= queue_length(PIXEL_QUEUE)) return;
    ivec2 pixel = TAKES_QUEUE ? ivec2(queue_entry(PIXEL_QUEUE, thread_index())) : thread_pixel();
    Word word = is_in_picture(pixel) ? load_visibility(pixel, SNOW_LAYER) : NO_WORD;
    bool is_resolved = word == NO_WORD || resolve_snow(pixel, word, load_visibility(pixel, OPAQUE_LAYER));
    if (!TAKES_QUEUE) enqueue_together(PIXEL_QUEUE, !is_resolved, uvec2(pixel), USUAL_GROUP_SIZE);
}
