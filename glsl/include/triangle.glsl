// Fetches a triangle and places it, with any snow, in the same way for every pass.
#ifndef TRIANGLE_GLSL
#define TRIANGLE_GLSL

#include "material.glsl"
#include "snow_cap.glsl"

// The slope model's thickness. All vertices at one position share a list of normals, so none come apart.
vec3 slope_offset(Instance instance, uint weld) {
    uint count = word_of(weld_row(weld / 4), weld);
    vec3 sum = vec3(0);
    bool lifts = false;
    for (uint i = weld + 1; i <= weld + count; i++) {
        vec3 normal = place_normal(instance, word_of(weld_row(i / 4), i));
        if (snow_slope_lifts(snow.direction, normal, snow.level)) sum += normal, lifts = true;
    }
    return lifts ? snow_slope_offset(snow.direction, sum, snow.level, snow.thickness) : vec3(0);
}

vec3 place_vertex(Instance instance, Vertex vertex, uint surface) {
    vec3 position = place_point(instance, vertex.position);
    if (SNOW_MODEL != SNOW_SLOPE) return position;
    return position + slope_offset(instance, vertex.weld) * load_material(surface & SURFACE_MATERIAL).snow;
}

// Not normalised. It points to the side from which the corners run counter-clockwise.
vec3 area_normal(mat3 corners) { return cross(corners[1] - corners[0], corners[2] - corners[0]); }

struct Triangle {
    mat3 corners; // a relative position in each column
    uint surface;
    bool is_mirrored;
    bool is_two_sided;
    bool is_skipped;
    uint decal_layer;
    vec3 decal_normal;
    Vertex vertices[3]; // unless it is part of a cap
    CapVertex cap[3]; // if it is
    uint cap_source; // the triangle beneath, above three bits for creases
};

Triangle fetch_triangle(Instance instance, Shape shape, uint number, bool is_cap) {
    uvec4 row = load_triangle(shape, number, is_cap);
    Triangle it;
    it.is_mirrored = is_mirrored(instance);
    if (is_cap) {
        it.cap_source = row.w;
        it.decal_layer = 0;
        it.surface = load_triangle(shape, row.w >> 3, false).w & SURFACE_MATERIAL;
        float material_snow = load_material(it.surface).snow;
        it.cap[0] = load_cap_vertex(instance, row.x, material_snow);
        it.cap[1] = load_cap_vertex(instance, row.y, material_snow);
        it.cap[2] = load_cap_vertex(instance, row.z, material_snow);
        it.corners = mat3(it.cap[0].position, it.cap[1].position, it.cap[2].position);
        // Level ground would fill every shadow map once more, though only its rim casts any shadow.
        it.is_two_sided = TARGET == TARGET_SUN && it.cap[0].width > GROUND_WIDTH;
        it.is_skipped = it.is_two_sided && unit_or(area_normal(it.corners), vec3(0)).y > 0.99;
    } else {
        it.surface = row.w;
        it.vertices = Vertex[](load_vertex(row.x), load_vertex(row.y), load_vertex(row.z));
        it.corners = mat3(place_vertex(instance, it.vertices[0], row.w), place_vertex(instance, it.vertices[1], row.w),
                          place_vertex(instance, it.vertices[2], row.w));
        // A lone wall or roof keeps out light and snow from either side. Whole buildings hide their own
        // back faces from above, and those would only cost the depth maps twice as much.
        bool skips_back_faces = shape.hides_back_faces && (TARGET == TARGET_SUN ? frame.sun.y : snow.direction.y) >= 0.0;
        it.is_two_sided = (row.w & SURFACE_DOUBLE_SIDED) != 0 || (TARGET != TARGET_CAMERA && !skips_back_faces);
        it.is_skipped = TARGET != TARGET_CAMERA && (row.w & SURFACE_BACKDROP) != 0;
        it.decal_layer = instance.decal_layer + (row.w >> SURFACE_DECAL_SHIFT);
    }
    it.decal_normal = unit_or(area_normal(it.corners), vec3(0, 1, 0));
    return it;
}

// The weights of the corners where the ray meets their plane (Moller and Trumbore 1997).
vec3 weights_on_ray(mat3 corners, Ray ray) {
    vec3 b = corners[1] - corners[0], c = corners[2] - corners[0], from_a = ray.origin - corners[0];
    vec3 swept = cross(from_a, ray.direction);
    float facing = dot(ray.direction, cross(c, b));
    vec2 bc = facing != 0.0 ? vec2(dot(c, swept), -dot(b, swept)) / facing : vec2(1.0 / 3.0);
    return vec3(1.0 - bc.x - bc.y, bc);
}

// The weights of a point inside the triangle, near the one given.
vec3 weights_inside(vec3 weights) {
    weights = clamp(weights, 0.0, 1e18);
    return weights / (weights.x + weights.y + weights.z);
}

#define CORNERS(it, field) mat3(it.vertices[0].field, it.vertices[1].field, it.vertices[2].field)
#define INTERPOLATE(it, field, weights) \
    (it.vertices[0].field * weights.x + it.vertices[1].field * weights.y + it.vertices[2].field * weights.z)

#endif
