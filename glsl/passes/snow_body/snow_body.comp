// Finds the surface of natural snow. Caps were rasterised as shells at the snow's full height, into a
// layer of their own. Where shelter, thaw or thin patches leave less, each pixel follows its ray down
// from the shell. So a ground of two triangles needs no tessellation to have banks and drifts.
//
// A hit replaces the pixel's word with one for the triangle beneath, at the snow's depth.
#version 460
#define VISIBILITY_ACCESS
#include "common/workgroup.glsl"
#include "passes/snow_body/body.glsl"
#include "passes/snow_body/height.glsl"
#include "passes/visibility/buffer.glsl"
#include "world/triangle.glsl"

// Slanting snow strikes a facade beside the edge of a floor slab, which would grow a rim through it.
bool is_edge_of_a_floor(CapVertex at, vec3 foot) {
    const float MIN_FLOOR_WIDTH = 2.0;
    const float PROBE_METRES = 0.8;
    vec3 bulge = (at.position - at.foot) * vec3(1, 0, 1);
    bool is_rim = length(bulge.xz) > 0.01 * at.full_height;
    if (!is_rim || at.width <= MIN_FLOOR_WIDTH) return false;
    vec3 further_in = foot - normalize_or(bulge, vec3(0)) * PROBE_METRES;
    return shelter_in_map(SHELTER_MAP, further_in, at.surface_normal, 0).covered > 0.9;
}

// From 0 on a ridge or in a valley to 1 well clear of it.
float crease_clearance(CapTriangle cap, vec3 weights, float height) {
    const float NO_CREASE = 1e9;
    const float ROUNDING_HEIGHTS = 1.5;
    mat3 p = cap.corners;
    vec3 edge_lengths = vec3(distance(p[1], p[2]), distance(p[2], p[0]), distance(p[0], p[1]));
    vec3 to_edges = weights * length(area_normal(p)) / edge_lengths;
    float to_crease = min_component(mix(vec3(NO_CREASE), to_edges, cap.is_crease));
    return smoothstep(0.0, ROUNDING_HEIGHTS * height, to_crease);
}

// Where the ray meets the shell.
CapVertex shell_point(CapTriangle cap, Ray ray) {
    vec3 weights = clamp_barycentrics(barycentrics_on_ray(cap.corners, ray));
    CapVertex at;
    at.position = INTERPOLATE(cap.vertices, position, weights);
    at.foot = INTERPOLATE(cap.vertices, foot, weights);
    at.full_height = INTERPOLATE(cap.vertices, full_height, weights);
    at.width = cap.vertices[0].width;
    at.surface_normal = normalize(INTERPOLATE(cap.vertices, surface_normal, weights));
    vec3 mean_normal = normalize(INTERPOLATE(cap.vertices, mean_normal, weights));
    vec3 normal = normalize(INTERPOLATE(cap.vertices, normal, weights));

    // Both sides of a crease must agree there, in shading and in how much snow they hold.
    float clearance = crease_clearance(cap, weights, at.full_height);
    at.normal = normalize(mix(mean_normal, normal, clearance));
    at.mean_normal = normalize(mix(mean_normal, at.surface_normal, clearance));
    return at;
}

// A point on a ray, on its way down through a shell.
struct March {
    float t;
    vec3 foot; // on the mesh beneath it
    float snow_height; // 0 if the ray found no snow
    bool is_plain;
};

// Goes on from `march` to the snow, or at most to `last_t`.
March march_to_snow(Ray ray, CapVertex at, float full_height, March march, float last_t) {
    const int MAX_STEPS = 16;
    // Along the ground, in metres. Longer steps could pass over a bank.
    const float SAFE_STRIDE = 0.25;
    vec3 normal = at.surface_normal;
    float climb = dot(ray.direction, normal) / max(normal.y, 0.1);
    float ray_height = dot(at.position - at.foot, normal) / max(normal.y, 0.1);
    vec3 slide = ray.direction - UP * climb;
    // A rising ray can meet only a rim, and does not march.
    last_t = climb < 0.0 ? min(last_t, march.t - ray_height / climb) : march.t;

    float pixel_size = pixel_size_at(frame.camera, march.t);
    float close_enough = max(0.015 * at.full_height, 0.2 * pixel_size);
    float max_stride = max(SAFE_STRIDE / length(slide), (last_t - march.t) / float(MAX_STEPS - 2));
    // A bank under a pixel high may be missed.
    max_stride = max(max_stride, 0.75 * pixel_size / max(-climb, 1e-6));

    float last_gap = 0.0;
    float stride = 0.0;
    bool is_found = false;
    for (int i = 0; i < MAX_STEPS && !is_found; i++) {
        march.snow_height = full_height * height_share(march.foot, at.mean_normal, at.width, march.is_plain);
        float gap = ray_height - march.snow_height;
        is_found = gap <= close_enough;
        if (!is_found && march.t >= last_t) return March(march.t, march.foot, 0.0, false);

        // The next step ends where this height would be met. One too far is taken back in proportion.
        if (is_found) stride = i > 0 && gap < 0.0 ? stride * gap / (last_gap - gap) : 0.0;
        else stride = min(min(-gap / climb, max_stride), (last_t - march.t) * 1.0001);
        march.t += stride;
        march.foot += stride * slide;
        ray_height += stride * climb;
        last_gap = gap;
        if (i > 0) march.snow_height = ray_height;
    }
    if (!(march.snow_height > close_enough)) march.snow_height = 0.0;
    return march;
}

SnowBody describe_body(CapVertex at, March march, float fade) {
    // Banks and drifts need a few pixels for their slopes to show.
    bool has_slopes = !march.is_plain && pixel_size_at(frame.camera, march.t) < 0.5 * at.full_height;
    vec2 gradient = has_slopes ? height_share_gradient(at, march.foot) : dunes(march.foot, at.width).yz;
    vec2 slope = gradient * at.full_height;
    vec3 normal = normalize(at.normal - vec3(slope.x, 0, slope.y) * max(at.normal.y, 0.0));
    float below_shell = max(at.full_height * shadow_shell_share(at.width) - march.snow_height, 0.0);
    return SnowBody(normalize(mix(at.surface_normal, normal, fade)), below_shell, march.is_plain);
}

// Returns the pixel's new word in the cap layer.
uint64_t trace_snow(ivec2 pixel, uint64_t shell, uint64_t beneath) {
    const float ENDLESS = 1e30;
    View view = frame.camera;
    float t = distance_at(view, unpack_depth(shell));
    float pixel_size = pixel_size_at(view, t);
    if (shell <= beneath || snow.reach.x <= MIN_BODY_PIXELS * pixel_size) return 0ul;

    TriangleId id = unpack_id(shell);
    Instance instance = load_instance(view, id.slot);
    CapTriangle cap = fetch_cap_triangle(instance, load_shape(instance.shape), id.number);
    Ray ray = pixel_ray(view, pixel);
    CapVertex at = shell_point(cap, ray);
    // On a huge triangle the ray knows the position better than the weights do.
    vec3 foot = point_on(ray, t) + (at.foot - at.position);
    vec3 heights = vec3(cap.vertices[0].full_height, cap.vertices[1].full_height, cap.vertices[2].full_height);
    float fade = body_fade(max_component(heights), pixel_size);
    if (!(fade > 0.0) || (IS_WINDY && is_edge_of_a_floor(at, foot))) return 0ul;

    float last_t = beneath == 0ul ? ENDLESS : distance_at(view, unpack_depth(beneath));
    March march = march_to_snow(ray, at, at.full_height * fade, March(t, foot, 0.0, false), last_t);
    uint64_t word = pack_visibility(depth_at(view, march.t), pack_id(id.slot, cap.source));
    if (march.snow_height == 0.0 || word <= beneath) return 0ul;
    visibility[pixel_index(pixel, OPAQUE_LAYER)] = word;
    return pack_snow_body(describe_body(at, march, fade));
}

void main() {
    ivec2 pixel = thread_pixel();
    if (!is_in_picture(pixel)) return;
    uint64_t shell = load_visibility(pixel, CAP_LAYER);
    uint64_t beneath = load_visibility(pixel, OPAQUE_LAYER);
    if (shell != 0ul) visibility[pixel_index(pixel, CAP_LAYER)] = trace_snow(pixel, shell, beneath);
}
