// A triangle as the rasterisers take it: of a mesh, or of a snow cap.
#ifndef PRIMITIVE_GLSL
#define PRIMITIVE_GLSL

#include "passes/raster/round.glsl"
#include "snow/cap.glsl"
#include "world/triangle.glsl"

struct Primitive {
    mat3 corners;
    bool is_mirrored;
    bool is_two_sided;
    bool is_skipped;
    uint decal_layer; // of coplanar faces, the one with the highest wins
    vec3 normal; // of a decal
    Triangle triangle; // unless it is part of a cap
};

Primitive cap_primitive(Instance instance, ShapeRow shape, uint number) {
    const float LEVEL_NORMAL_Y = 0.99;
    CapTriangle cap = fetch_cap_triangle(instance, shape, number);
    Primitive primitive;
    primitive.corners = cap.corners;
    primitive.is_mirrored = is_mirrored(instance);
    primitive.decal_layer = 0;
    primitive.normal = UP;
    // Level ground would fill every shadow map once more, though only its rim casts any shadow.
    bool is_shadow_of_ground = TARGET == TARGET_SUN_MAP && cap.vertices[0].width > GROUND_WIDTH;
    primitive.is_two_sided = is_shadow_of_ground;
    primitive.is_skipped = is_shadow_of_ground && normalize_or(area_normal(cap.corners), vec3(0)).y > LEVEL_NORMAL_Y;
    return primitive;
}

Primitive mesh_primitive(View view, Instance instance, ShapeRow shape, uint number) {
    Primitive primitive;
    primitive.triangle = fetch_triangle(instance, shape, number);
    uint flags = primitive.triangle.flags;
    primitive.corners = primitive.triangle.corners;
    primitive.is_mirrored = is_mirrored(instance);
    primitive.decal_layer = instance.decal_layer + (flags >> TRIANGLE_DECAL_SHIFT);
    primitive.normal = normalize_or(area_normal(primitive.corners), UP);

    // A face keeps out light and snow from either side. Where that changes nothing, half the work is saved.
    bool hides_back_faces = (shape.flags & SHAPE_HIDES_BACK_FACES) != 0 && view.forward.y <= 0.0;
    primitive.is_two_sided = (flags & TRIANGLE_DOUBLE_SIDED) != 0 || (IS_DEPTH_MAP && !hides_back_faces);

    primitive.is_skipped = IS_DEPTH_MAP && is_backdrop(flags);
    if (TARGET == TARGET_BLENDED_LAYERS) {
        primitive.is_skipped = (load_material(material_of(primitive.triangle)).flags & MATERIAL_BLENDED) == 0;
    }
    return primitive;
}

Primitive fetch_primitive(View view, Instance instance, ShapeRow shape, uint number) {
    if (CLUSTER_KIND == CLUSTER_SNOW_CAP) return cap_primitive(instance, shape, number);
    return mesh_primitive(view, instance, shape, number);
}

#endif
