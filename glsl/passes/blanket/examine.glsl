// Turns a captured word into a support. The word's triangle gives a precise height, and the slope.
#ifndef BLANKET_EXAMINE_GLSL
#define BLANKET_EXAMINE_GLSL

#include "passes/blanket/capture.glsl"
#include "passes/blanket/supports.glsl"
#include "world/triangle.glsl"

struct Face {
    Support support;
    bool faces_up; // as it was modelled
    float breadth; // the triangle's least height
};

float breadth_of(mat3 corners) {
    mat3 sides = corners - mat3(corners[1], corners[2], corners[0]);
    return length(cross(sides[0], sides[1])) / max(max(length(sides[0]), length(sides[1])), length(sides[2]));
}

// `place` counts columns, and `index` is that of the word.
Face examine(Region region, vec2 place, uint index, Word word) {
    const float MAX_SLOPE = 1000.0;
    TriangleId id = unpack_id(word);
    Instance instance = load_instance(cascade_views[gl_WorkGroupID.z], id.slot);
    Triangle triangle = fetch_triangle(instance, load_shape(instance.shape), id.number);
    mat3 corners = triangle.corners;
    vec3 normal = normalize_or(area_normal(corners), vec3(1, 0, 0)) * mirror_sign(instance);
    bool faces_up = normal.y > 0.0;
    bool is_seen = faces_up || (triangle.flags & TRIANGLE_DOUBLE_SIDED) != 0;
    bool is_steep = abs(normal.y) < MIN_SUPPORT_NORMAL_Y;
    vec2 slope = -normal.xz * (faces_up ? 1.0 : -1.0) / max(abs(normal.y), 1.0 / MAX_SLOPE);
    vec2 plan = (place + 0.5 - float(side_of(region)) / 2.0) * region.spacing;

    Support support = NO_SUPPORT;
    support.height = is_steep ? captured_height(region, word) : corners[0].y + dot(slope, plan - corners[0].xz);
    support.slope = slope;
    // Rounding can show a board's underside beyond the edge of its top. That must not pass for a cleared surface.
    support.is_steep = is_steep || !is_seen;
    support.amount = support.is_steep ? 0.0 : snow_amount(triangle.flags);
    support.captured = index;
    return Face(support, faces_up, breadth_of(corners));
}

#endif
