// An instance as one view sees it, and how it places its mesh.
#ifndef INSTANCE_GLSL
#define INSTANCE_GLSL

#include "common/view.glsl"
#include "world/tables.glsl"

struct Instance {
    mat3 basis;
    vec3 position; // relative
    uint shape; // NO_SHAPE in a free slot
    uint decal_layer;
};

mat3 unpack_basis(uvec4 start, uvec4 end) {
    const uint SPARE_MASK = (1u << BASIS_SPARE_BITS) - 1;
    uvec4 spare = (start & SPARE_MASK) | (end & SPARE_MASK) << (4 * BASIS_SPARE_BITS);
    uvec4 in_place = spare << (uvec4(0, 1, 2, 3) * BASIS_SPARE_BITS);
    float ninth = uintBitsToFloat(in_place.x | in_place.y | in_place.z | in_place.w);
    vec4 first_four = uintBitsToFloat(start & ~SPARE_MASK);
    vec4 next_four = uintBitsToFloat(end & ~SPARE_MASK);
    return mat3(first_four.xyz, first_four.w, next_four.xy, next_four.zw, ninth);
}

Instance load_instance(View view, uint slot) {
    InstanceRow row = load_instance_row(slot);
    Instance instance;
    instance.basis = unpack_basis(row.basis_start, row.basis_end);
    instance.position = relative_to(view, row.position);
    instance.shape = row.shape_and_decal_layer & NO_SHAPE;
    // What moves through the snow neither shelters it nor carries the blanket.
    bool presses_snow = HAS_PRESSES && (row.shape_and_decal_layer & INSTANCE_PRESSES_SNOW) != 0;
    if (presses_snow && (MAKES_BLANKET || TARGET == TARGET_SHELTER_MAP)) instance.shape = NO_SHAPE;
    instance.decal_layer = row.shape_and_decal_layer >> INSTANCE_DECAL_SHIFT;
    return instance;
}

// `precise`, so that every pass finds the same vertex, and shared edges stay shared.
vec3 place_point(Instance instance, vec3 point) {
    precise vec3 placed = fma(instance.basis[2], point.zzz, instance.position);
    placed = fma(instance.basis[1], point.yyy, placed);
    placed = fma(instance.basis[0], point.xxx, placed);
    return placed;
}

// The axis-aligned box around a placed one (Arvo 1990).
Box place_box(Instance instance, vec3 center, vec3 half_size) {
    mat3 reach = mat3(abs(instance.basis[0]), abs(instance.basis[1]), abs(instance.basis[2]));
    return Box(place_point(instance, center), reach * half_size);
}

bool is_mirrored(Instance instance) {
    return dot(instance.basis[0], cross(instance.basis[1], instance.basis[2])) < 0.0;
}

// Mirroring turns the winding of triangles over, and so the normals that are found from it.
float mirror_sign(Instance instance) { return is_mirrored(instance) ? -1.0 : 1.0; }

vec3 axis_scales(Instance instance) {
    return vec3(length(instance.basis[0]), length(instance.basis[1]), length(instance.basis[2]));
}

// The inverse transpose of the basis, up to a positive factor.
mat3 normal_matrix(Instance instance) {
    mat3 m = instance.basis;
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return cofactors * mirror_sign(instance);
}

vec3 place_normal(Instance instance, vec3 normal) { return normalize_or(normal_matrix(instance) * normal, UP); }

vec3 place_normal(Instance instance, uint packed_normal) {
    return place_normal(instance, unpack_direction(packed_normal));
}

#endif
