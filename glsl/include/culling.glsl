// Tests a box against a view and the depth pyramid, for cells, instances and clusters alike.
//
// Occlusion culling has two phases (Haar and Aaltonen 2015). The early one draws what the last frame's
// pyramid does not hide. The late one draws the rest, unless a pyramid of the early picture hides it.
// The last frame only decides the order, so the picture is right after a cut too.
#ifndef CULLING_GLSL
#define CULLING_GLSL

#include "pyramid.glsl"
#include "queues.glsl"
#include "snow_block.glsl"
#include "tables.glsl"

layout(set = 2, binding = 7) uniform sampler2DArray pyramid;

struct Footprint {
    bool is_in_view;
    bool is_bounded; // false if the box reaches behind the eye; the rest is then meaningless
    ivec2 first; // the pixels whose centres it may cover
    ivec2 last;
    float nearest;
};

Footprint project_box(mat4 clip_from_relative, Box box, ivec2 size) {
    vec4 center = clip_from_relative * vec4(box.center, 1), x = clip_from_relative[0] * box.half_size.x;
    vec4 y = clip_from_relative[1] * box.half_size.y, z = clip_from_relative[2] * box.half_size.z;
    vec4 reach = abs(x) + abs(y) + abs(z);
    // How far the box reaches past the plane through the eye and this column and row of pixels.
#define REACH_PAST(pixel) (abs(x.xy - pixel * x.w) + abs(y.xy - pixel * y.w) + abs(z.xy - pixel * z.w))
    Footprint it;
    it.is_bounded = center.w - reach.w > 1e-4 * reach.w;
    // No corner is further from the middle than that reach would be at the nearest corner's distance.
    const float ROUNDING = 0.02; // of a pixel: vertices are snapped
    float per_nearest = 1.0 / (center.w - reach.w);
    vec2 middle = center.xy / center.w, radius = REACH_PAST(middle) * per_nearest + ROUNDING;
    it.first = ivec2(ceil(clamp(middle - radius - 0.5, vec2(0), vec2(size))));
    it.last = ivec2(floor(clamp(middle + radius - 0.5, vec2(-1), vec2(size - 1))));
    it.nearest = (center.z + reach.z) * per_nearest;

    vec2 far_side = vec2(size);
    bool meets_frustum = all(greaterThanEqual(center.xyw + reach.xyw, vec3(0)))
                      && all(lessThanEqual(center.xy - far_side * center.w, REACH_PAST(far_side)));
    it.is_in_view = meets_frustum && (!it.is_bounded || all(lessThanEqual(it.first, it.last)));
    return it;
}

bool is_occluded(Footprint it, uint layer) {
    ivec2 span = it.last - it.first;
    int shift = clamp(findMSB(max(span.x, span.y)), FINEST_SHIFT, COARSEST_SHIFT);
    ivec2 first = it.first >> shift, last = it.last >> shift, at = first;
    // Larger boxes are rarely hidden, and their parts are tested anyway.
    bool is_hidden = it.is_bounded && it.is_in_view && (last.x - first.x + 1) * (last.y - first.y + 1) <= 32;
    float nearest = it.nearest * (IS_ORTHOGRAPHIC ? 1.000002 : 1.0002);
    while (is_hidden && at.y <= last.y) {
        is_hidden = texelFetch(pyramid, ivec3(pyramid_texel(at, shift), layer), 0).x > nearest;
        at = at.x < last.x ? ivec2(at.x + 1, at.y) : ivec2(first.x, at.y + 1);
    }
    return is_hidden;
}

struct Verdict {
    bool survives; // in this phase
    bool is_early; // the early phase takes or took it
    Footprint footprint;
};

// `may_be_early` is false once a box around this one was left to the late phase.
Verdict cull(View view, Box box, bool may_be_early) {
    Footprint now = project_box(view.clip_from_relative, box, view.size);
    bool is_in_view = now.is_in_view || !is_on(FRUSTUM_CULLING);
    if (TARGET != TARGET_CAMERA || this_round.phase == PHASE_ONLY) return Verdict(is_in_view, false, now);

    bool is_early = may_be_early && is_in_view;
    if (is_early && is_on(HAS_PREVIOUS_PYRAMID)) {
        is_early = !is_occluded(project_box(frame.previous_clip_from_relative, box, view.size), frame.parity ^ 1u);
    }
    if (this_round.phase == PHASE_EARLY) return Verdict(is_early, is_early, now);
    return Verdict(is_in_view && !is_occluded(now, frame.parity), is_early, now);
}

// The box with room for the snow on it.
Box with_snow(Box box) {
    if (TARGET == TARGET_SHELTER) return box;
    return Box(box.center + vec3(0, snow.reach.x - snow.reach.y, 0) / 2.0,
               box.half_size + vec3(snow.reach.z, (snow.reach.x + snow.reach.y) / 2.0, snow.reach.z));
}

// How many times larger than at w = 1 a pixel is, at the box's nearest.
float least_spread(View view, Box box) {
    return spread_at(dot(view.forward, box.center) - dot(abs(view.forward), box.half_size));
}

// Whether snow in the box could stand out by enough of a pixel to be seen.
bool shows_snow_body(View view, Box box) {
    float pixel_size = view.pixel_size * least_spread(view, box);
    return SNOW_MODEL == SNOW_NATURAL && TARGET != TARGET_SHELTER && snow.depth > THINNEST_BODY * pixel_size;
}

#endif
