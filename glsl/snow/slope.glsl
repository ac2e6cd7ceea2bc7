// The thickness of the `slope` model, which moves a mesh's own vertices.
#ifndef SLOPE_GLSL
#define SLOPE_GLSL

#include "snow_block.glsl"
#include "snow_formulas.glsl"
#include "world/instance.glsl"

// All vertices at one position share a weld: a count, and then the distinct normals there. So none come apart.
vec3 slope_offset(Instance instance, ShapeRow shape, uint vertex) {
    uint weld = shape.first_weld + load_word(shape.first_weld + vertex);
    uint normal_count = load_word(weld);
    vec3 normal_sum = vec3(0);
    bool is_lifted = false;
    for (uint i = 1; i <= normal_count; i++) {
        vec3 normal = place_normal(instance, load_word(weld + i));
        if (snow_slope_lifts(snow.direction, normal, snow.level)) {
            normal_sum += normal;
            is_lifted = true;
        }
    }
    return is_lifted ? snow_slope_offset(snow.direction, normal_sum, snow.level, snow.thickness) : vec3(0);
}

#endif
