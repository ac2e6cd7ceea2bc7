// Tells leaves, wire and other cut-outs from solid faces that merely share a see-through material with them.
#ifndef CUT_OUT_GLSL
#define CUT_OUT_GLSL

#include "world/triangle.glsl"

// A blended texel with less alpha is all but clear: it holds no snow, and shelters nothing.
const float FAINT_ALPHA = 0.08;

// From the sharpest mip level: coarser ones would thin out distant foliage.
vec4 sharp_base_color(Triangle triangle, vec3 weights) {
    return base_color_at(triangle, Barycentrics(weights, vec3(0), vec3(0)));
}

bool has_alpha_map(uint triangle_flags) {
    bool is_see_through = HAS_CUT_OUTS && (triangle_flags & TRIANGLE_SEE_THROUGH) != 0;
    return is_see_through && has_texture(load_map(triangle_flags & TRIANGLE_MATERIAL_MASK, COLOR_MAP));
}

// The alpha under which a texture has a hole.
float hole_alpha(MaterialRow material) {
    return (material.flags & MATERIAL_BLENDED) != 0 ? FAINT_ALPHA : material.alpha_cutoff;
}

// Whether it has a hole near a corner, near the middle of an edge, or in its centre.
bool is_cut_out(Triangle triangle) {
    const int SAMPLES = 7;
    float min_alpha = hole_alpha(load_material(material_of(triangle)));
    bool has_hole = false;
    for (int i = 0; i < (has_alpha_map(triangle.flags) ? SAMPLES : 0) && !has_hole; i++) {
        vec3 corner = vec3(equal(ivec3(i % 3), ivec3(0, 1, 2)));
        // Barycentric weights, a little inside the triangle: three by its corners, then three by the edges opposite.
        vec3 weights = i < 3 ? 0.03 + 0.91 * corner : i < 6 ? 0.48 - 0.44 * corner : vec3(1.0 / 3.0);
        has_hole = sharp_base_color(triangle, weights).a < min_alpha;
    }
    return has_hole;
}

#endif
