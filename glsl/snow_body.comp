// Finds the surface of natural snow. Caps were rasterised as shells at the snow's full height, into a
// layer of their own. Where shelter, thaw or thin patches leave less, each pixel follows its ray down
// from the shell. So a ground of two triangles needs no tessellation to have banks and drifts.
//
// A hit replaces the pixel's word with one for the triangle beneath, at the snow's depth. The cap layer
// is left holding the snow's normal for shading, or zero.
#version 460
#define WRITES_VISIBILITY
#include "shelter.glsl"
#include "triangle.glsl"
#include "visibility.glsl"

layout(local_size_x_id = 0) in;

const int MOST_STEPS = 16;
// Along the ground, in metres. Longer steps could pass over a bank.
const float SAFE_STRIDE = 0.25;

// The swells of open ground, as a share of the full height, with their gradient in yz.
vec3 dunes(vec3 foot, float width) {
    const vec2 FREQUENCY = vec2(0.31, 0.23);
    if (width <= GROUND_WIDTH) return vec3(1, 0, 0);
    vec3 noise = lattice_noise((foot + frame.world_from_relative).xz * FREQUENCY) * vec3(1, FREQUENCY);
    return noise * 0.28 + vec3(0.8, 0, 0);
}

// The height of the snow over `foot`, as a share of the full height. It is plain if nothing but dunes shapes it.
float body_at(vec3 foot, vec3 normal, float width, out bool is_plain) {
    Weather weather = weather_at(foot, normal, normal, 0.0);
    // On a wide patch, only snow that lands on the patch itself counts. Open air beside it does not,
    // or a floor slab would grow a rim through the facade.
    float landed = weather.same_surface / (weather.same_surface + weather.covered + 0.02);
    float body = smoothstep(0.15, 0.6, width > 1.0 ? landed : 1.0 - weather.covered);
    body *= snow_natural_body(snow.depth, weather.grip * weather.thaw, weather.pattern);

    float nearness_of_wall = width > GROUND_WIDTH ? smoothstep(0.0, 0.5, weather.covered) : 0.0;
    if (IS_WINDY && width > GROUND_WIDTH) {
        vec3 downwind = -normalize(snow.direction * vec3(1, 0, 1));
        nearness_of_wall = min(survey_map(SHELTER_MAP, foot + downwind * 0.8, normal, 1).x * 1.3, 1.0);
    }
    is_plain = body > 0.999 && nearness_of_wall < 0.001;
    return body * mix(dunes(foot, width).x, 1.0 + snow.drift, nearness_of_wall);
}

// Slanting snow strikes a facade beside the edge of a floor slab, which would grow a rim through it.
bool is_edge_of_a_floor(CapVertex at, vec3 foot) {
    vec3 outward = unit_or((at.position - at.foot) * vec3(1, 0, 1), vec3(0));
    bool is_rim = length((at.position - at.foot).xz) > 0.01 * at.full_height;
    return is_rim && at.width > 2.0 && survey_map(SHELTER_MAP, foot - outward * 0.8, at.surface_normal, 0).x > 0.9;
}

// From 0 on a ridge or in a valley to 1 well clear of it.
float crease_clearance(Triangle cap, CapVertex at, vec3 weights) {
    mat3 p = cap.corners;
    vec3 edges = vec3(distance(p[1], p[2]), distance(p[2], p[0]), distance(p[0], p[1]));
    bvec3 is_crease = notEqual(uvec3(cap.cap_source) & uvec3(1, 2, 4), uvec3(0));
    float to_crease = smallest_of(mix(vec3(1e9), weights * length(area_normal(p)) / edges, is_crease));
    return smoothstep(0.0, 1.5 * at.full_height, to_crease);
}

CapVertex shell_point(Triangle cap, Ray ray) {
    vec3 weights = weights_inside(weights_on_ray(cap.corners, ray));
#define MIX_CAP(field) cap.cap[0].field * weights.x + cap.cap[1].field * weights.y + cap.cap[2].field * weights.z
    CapVertex at = CapVertex(MIX_CAP(position), MIX_CAP(foot), MIX_CAP(full_height), cap.cap[0].width,
                             normalize(MIX_CAP(surface_normal)), normalize(MIX_CAP(mean_normal)),
                             normalize(MIX_CAP(normal)));
    // Both sides of a crease must agree there, in shading and in how much snow they hold.
    float clearance = crease_clearance(cap, at, weights);
    at.normal = normalize(mix(at.mean_normal, at.normal, clearance));
    at.mean_normal = normalize(mix(at.mean_normal, at.surface_normal, clearance));
    return at;
}

// Moves `t` from the shell to the snow, and returns the snow's height there; 0 if the ray finds none
// before `last_t`. `foot` follows beneath the ray.
float trace(Ray ray, CapVertex at, float full_height, float last_t, inout float t, inout vec3 foot, out bool is_plain) {
    vec3 normal = at.surface_normal;
    float climb = dot(ray.direction, normal) / max(normal.y, 0.1);
    float height = dot(at.position - at.foot, normal) / max(normal.y, 0.1);
    vec3 slide = ray.direction - vec3(0, climb, 0);
    // A rising ray can meet only a rim, and does not march.
    last_t = climb < 0.0 ? min(last_t, t - height / climb) : t;
    float pixel_size = frame.views[0].pixel_size * spread_at(t);
    float close_enough = max(0.015 * at.full_height, 0.2 * pixel_size);
    float longest_stride = max(SAFE_STRIDE / length(slide), (last_t - t) / float(MOST_STEPS - 2));
    // A bank under a pixel high may be missed.
    longest_stride = max(longest_stride, 0.75 * pixel_size / max(-climb, 1e-6));
    float snow_height = 0.0, last_gap = 0.0, stride = 0.0;
    bool is_found = false;
    for (int i = 0; i < MOST_STEPS && !is_found; i++) {
        snow_height = full_height * body_at(foot, at.mean_normal, at.width, is_plain);
        float gap = height - snow_height;
        is_found = gap <= close_enough;
        if (!is_found && t >= last_t) return 0.0;
        // The next step ends where this height would be met. One too far is taken back in proportion.
        if (is_found) stride = i > 0 && gap < 0.0 ? stride * gap / (last_gap - gap) : 0.0;
        else stride = min(min(-gap / climb, longest_stride), (last_t - t) * 1.0001);
        t += stride, height += stride * climb, foot += stride * slide, last_gap = gap;
        snow_height = i > 0 ? height : snow_height;
    }
    return snow_height > close_enough ? snow_height : 0.0;
}

// How the snow's share of its full height changes along x and z.
vec2 body_gradient(CapVertex at, vec3 foot) {
    const float STRIDE = 0.08;
    vec3 normal = at.surface_normal, shares;
    for (int i = 0; i < 3; i++) {
        vec2 aside = vec2(i == 1, i == 2) * STRIDE;
        bool is_plain;
        vec3 beside = foot + vec3(aside.x, -dot(aside, normal.xz) / normal.y, aside.y);
        float share = body_at(beside, at.mean_normal, at.width, is_plain);
        shares = vec3(shares.yz, share);
    }
    return (shares.yz - shares.x) / STRIDE;
}

void main() {
    View view = frame.views[0];
    ivec2 pixel = pixel_of_lane(gl_WorkGroupID.xy, gl_LocalInvocationID.x, gl_WorkGroupSize.x);
    if (any(greaterThanEqual(pixel, view.size))) return;
    uint64_t shell = load_visibility(pixel, CAP_LAYER), beneath = load_visibility(pixel, OPAQUE_LAYER), result = 0ul;
    if (shell == 0ul) return;

    float t = distance_at(view, unpack_depth(shell));
    if (shell > beneath && snow.reach.x > THINNEST_BODY * view.pixel_size * spread_at(t)) {
        uvec2 id = unpack_id(shell);
        Instance instance = load_instance(view, id.x);
        Triangle cap = fetch_triangle(instance, load_shape(instance.shape), id.y, true);
        Ray ray = ray_through(view, vec2(pixel) + 0.5);
        CapVertex at = shell_point(cap, ray);
        // On a huge triangle the ray knows the position better than the weights do.
        vec3 foot = along(ray, t) + (at.foot - at.position);
        float tallest = max(cap.cap[0].full_height, max(cap.cap[1].full_height, cap.cap[2].full_height));
        float fade = body_fade(tallest, view.pixel_size * spread_at(t));
        float last_t = beneath == 0ul ? 1e30 : distance_at(view, unpack_depth(beneath));
        if (IS_WINDY && is_edge_of_a_floor(at, foot)) fade = 0.0;
        bool is_plain;
        float height = fade > 0.0 ? trace(ray, at, at.full_height * fade, last_t, t, foot, is_plain) : 0.0;
        uint64_t word = pack_visibility(depth_at(view, t), pack_id(id.x, cap.cap_source >> 3));
        if (height > 0.0 && word > beneath) {
            visibility[pixel_index(pixel, OPAQUE_LAYER)] = word;
            float below_shell = max(at.full_height * sun_shell_factor(at.width) - height, 0.0);
            // Banks and drifts need a few pixels for their slopes to show.
            bool has_slopes = !is_plain && view.pixel_size * spread_at(t) < 0.5 * at.full_height;
            vec2 slope = (has_slopes ? body_gradient(at, foot) : dunes(foot, at.width).yz) * at.full_height;
            vec3 normal = normalize(at.normal - vec3(slope.x, 0, slope.y) * max(at.normal.y, 0.0));
            result = pack_snow_body(SnowBody(normalize(mix(at.surface_normal, normal, fade)), below_shell, is_plain));
        }
    }
    visibility[pixel_index(pixel, CAP_LAYER)] = result;
}
