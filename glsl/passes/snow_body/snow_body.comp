// Puts the snow's body into the visibility buffer. It was rasterised into a layer of its own. Where it is nearest,
// the pixel gets a word for the mesh's triangle beneath, at the snow's depth. So snow is shaded by the material that
// it lies on, and shading needs to know neither the blanket nor the caps.
#version 460
#define VISIBILITY_ACCESS
#include "common/workgroup.glsl"
#include "passes/snow_body/body.glsl"
#include "passes/visibility/buffer.glsl"
#include "snow/blanket/triangles.glsl"
#include "snow/cap.glsl"
#include "world/triangle.glsl"

struct SnowHit {
    SnowBody body;
    uint64_t support; // the id of the triangle beneath
    bool is_there;
};

// Light gets about this many metres into snow.
const float GLOW_DEPTH = 0.15;

float thinness_of(float thickness) { return thickness > 0.0 ? GLOW_DEPTH / (GLOW_DEPTH + thickness) : 0.0; }

// A coarse tile can miss a narrow path. Then the pixel shows a bare, level surface just under the snow.
bool hides_a_path(BlanketTileRow tile, Ray ray, uint64_t snow_word, uint64_t beneath) {
    const float MIN_SPACING = 0.4;
    const float MIN_LEVEL_NORMAL_Y = 0.8;
    float spacing = spacing_of(tile.level);
    if (spacing < MIN_SPACING * blanket.scale || beneath == 0ul) return false;
    float onward = distance_at(frame.camera, unpack_depth(beneath)) - distance_at(frame.camera, unpack_depth(snow_word));
    if (onward * length(ray.direction.xz) > spacing) return false;
    TriangleId id = unpack_id(beneath);
    Instance instance = load_instance(frame.camera, id.slot);
    ShapeRow shape = load_shape(instance.shape);
    if (snow_amount(load_triangle(shape.first_triangle + id.number).flags) > 0.0) return false;
    return abs(normalize_or(area_normal(fetch_triangle(instance, shape, id.number).corners), UP).y) > MIN_LEVEL_NORMAL_Y;
}

SnowHit hit_blanket(Ray ray, uint64_t word, uint64_t beneath) {
    TriangleId id = unpack_blanket_id(word);
    BlanketTileRow tile = load_blanket_tile(id.slot / BLANKET_TILE_BLOCKS);
    BlanketTriangle triangle = fetch_blanket_triangle(frame.camera, tile, id.slot % BLANKET_TILE_BLOCKS, id.number);
    vec3 weights = clamp_barycentrics(barycentrics_on_ray(drawn_corners(frame.camera, tile, triangle), ray));

    SnowHit hit;
    hit.body.normal = normalize_or(INTERPOLATE(triangle.vertices, normal, weights), UP);
    hit.body.supply = INTERPOLATE(triangle.vertices, traits.supply, weights);
    hit.body.amount = INTERPOLATE(triangle.vertices, traits.amount, weights);
    vec3 thicknesses = vec3(triangle.vertices[0].rim_thickness, triangle.vertices[1].rim_thickness,
                            triangle.vertices[2].rim_thickness);
    hit.body.thinness = dot(vec3(thinness_of(thicknesses.x), thinness_of(thicknesses.y), thinness_of(thicknesses.z)), weights);
    hit.body.is_ice = triangle.is_icicle;

    float heaviest = max_component(weights);
    Node nearest = weights.x == heaviest ? triangle.vertices[0].node
                 : weights.y == heaviest ? triangle.vertices[1].node : triangle.vertices[2].node;
    hit.support = packUint2x32(load_support_id(tile.slot, nearest));
    hit.is_there = !hides_a_path(tile, ray, word, beneath);
    return hit;
}

SnowHit hit_cap(Ray ray, uint64_t word) {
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
    bool is_near = pixel_size_around(foot) < MAX_EXACT_CAP_PIXEL_SIZE * blanket.scale;
    if (!is_near || !look_up_exposure(toward_camera(foot, WALL_CLEARANCE), UP, ANY_FLOOR, exposure)) exposure.supply = 1.0;
    SnowHit hit;
    hit.body.normal = normalize_or(INTERPOLATE(cap.vertices, normal, weights), UP);
    hit.body.supply = exposure.supply;
    hit.body.amount = min(snow_amount(load_triangle(shape.first_triangle + cap.source).flags), 1.0);
    float on_rim = dot(vec3(cap.vertices[0].is_on_rim, cap.vertices[1].is_on_rim, cap.vertices[2].is_on_rim), weights);
    hit.body.thinness = on_rim * thinness_of(INTERPOLATE(cap.vertices, height, weights));
    hit.body.is_ice = false;
    hit.support = pack_id(id.slot, cap.source);
    hit.is_there = exposure.supply > 0.0;
    return hit;
}

// Returns the pixel's new word in the snow layer.
uint64_t resolve_snow(ivec2 pixel, uint64_t word, uint64_t beneath) {
    if (word <= beneath) return 0ul;
    Ray ray = pixel_ray(frame.camera, pixel);
    SnowHit hit;
    if (is_of_blanket(word)) hit = hit_blanket(ray, word, beneath);
    else hit = hit_cap(ray, word);
    if (!hit.is_there) return 0ul;
    visibility[pixel_index(pixel, OPAQUE_LAYER)] = pack_visibility(unpack_depth(word), hit.support);
    return pack_snow_body(hit.body);
}

void main() {
    ivec2 pixel = thread_pixel();
    if (!is_in_picture(pixel)) return;
    uint64_t word = load_visibility(pixel, SNOW_LAYER);
    uint64_t beneath = load_visibility(pixel, OPAQUE_LAYER);
    if (word != 0ul) visibility[pixel_index(pixel, SNOW_LAYER)] = resolve_snow(pixel, word, beneath);
}
