// Tests a box against a view and the depth pyramid, for cells, instances and clusters alike.
//
// Occlusion culling has two phases (Haar and Aaltonen 2015). The early one draws what the last frame's
// pyramid does not hide. The late one draws the rest, unless a pyramid of the early picture hides it.
// The last frame only decides the order, so the picture is right after a cut too.
#ifndef CULLING_GLSL
#define CULLING_GLSL

#include "passes/depth_maps/pages.glsl"
#include "passes/raster/footprint.glsl"
#include "passes/raster/round.glsl"
#include "passes/visibility/pyramid.glsl"
#include "snow/cap.glsl"

layout(set = PASS_SET) uniform texture2DArray pyramid;

bool is_occluded(Footprint footprint, uint pyramid_layer) {
    // Larger boxes are rarely hidden, and their parts are tested anyway.
    const int MAX_SQUARES = 32;
    // The pyramid holds depths that were rounded to fit visibility words.
    const float DEPTH_MARGIN = IS_ORTHOGRAPHIC ? 1.000002 : 1.0002;
    ivec2 span = footprint.last - footprint.first;
    int level = clamp(findMSB(max(span.x, span.y)), PYRAMID_FINEST, PYRAMID_COARSEST);
    ivec2 first = footprint.first >> level;
    ivec2 last = footprint.last >> level;
    ivec2 squares = last - first + 1;
    float nearest = footprint.nearest_depth * DEPTH_MARGIN;

    bool is_hidden = footprint.is_bounded && footprint.is_in_view && squares.x * squares.y <= MAX_SQUARES;
    ivec2 square = first;
    while (is_hidden && square.y <= last.y) {
        is_hidden = texelFetch(pyramid, ivec3(pyramid_texel(square, level), pyramid_layer), 0).x > nearest;
        square = next_cell(square, first, last);
    }
    return is_hidden;
}

struct CullResult {
    bool survives; // in this phase
    bool is_early; // the early phase takes or took it
    Footprint footprint;
};

// `may_be_early` is false once a box around this one was left to the late phase.
CullResult cull(View view, Box box, bool may_be_early) {
    // Borders and caps count even if they lie between the centres of pixels.
    if (TARGET >= TARGET_BLANKET_BORDERS) box.half_size += view.pixel_size;
    Footprint footprint = project_box(view.clip_from_relative, box, view.size);
    bool is_in_view = footprint.is_in_view || this_round.culls_frustum == 0;
    if (TARGET == TARGET_SUN_MAP) is_in_view = is_in_view && is_read_by_pixels(view, footprint.first, footprint.last);
    if (IS_DEPTH_MAP || this_round.phase == PHASE_ONLY) return CullResult(is_in_view, false, footprint);

    // Blended surfaces are drawn once, after both phases.
    bool is_early = TARGET == TARGET_VISIBILITY && may_be_early && is_in_view;
    if (is_early && this_round.has_previous_pyramid != 0) {
        Footprint previous = project_box(frame.previous_clip_from_relative, box, view.size);
        is_early = !is_occluded(previous, frame.parity ^ 1u);
    }
    if (this_round.phase == PHASE_EARLY) return CullResult(is_early, is_early, footprint);
    return CullResult(is_in_view && !is_occluded(footprint, frame.parity), is_early, footprint);
}

// The box with room for the snow on it.
Box with_snow(Box box) {
    if (TARGET == TARGET_SHELTER_MAP || MAKES_BLANKET) return box;
    float up = snow.reach.x;
    float down = snow.reach.y;
    float sideways = snow.reach.z;
    return Box(box.center + UP * (up - down) / 2.0, box.half_size + vec3(sideways, (up + down) / 2.0, sideways));
}

// How many times larger than at w = 1 a pixel is, at the box's nearest.
float min_pixel_scale(View view, Box box) {
    return pixel_scale_at(dot(view.forward, box.center) - dot(abs(view.forward), box.half_size));
}

// The camera's pixels decide how the snow is shaped. A shadow map's can only leave more out.
float min_pixel_size_on(View view, Box box) {
    float of_camera = pixel_size_around(max(abs(camera_relative(view, box.center)) - box.half_size, 0.0));
    return TARGET == TARGET_SUN_MAP ? max(of_camera, view.pixel_size) : of_camera;
}

// Whether snow in the box could stand out by enough of a pixel to be seen.
bool shows_snow_body(View view, Box box) {
    if (TARGET == TARGET_CAP_EXPORT) return true;
    bool draws_caps = SNOW_MODEL == SNOW_NATURAL && (TARGET == TARGET_VISIBILITY || TARGET == TARGET_SUN_MAP);
    return draws_caps && snow.depth > MIN_BODY_PIXELS * min_pixel_size_on(view, box);
}

#endif
