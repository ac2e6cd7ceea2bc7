// Reads cascaded depth maps (src/render/cascades.rs).
#ifndef CASCADES_GLSL
#define CASCADES_GLSL

#include "frame.glsl"

// A surface point as one cascade sees it.
struct MapPoint {
    vec2 texel;
    float height; // toward the light, in metres
    vec2 rise; // of the surface, for each texel
    float texel_size;
    vec2 height_from_depth;
    float layer;
    float side;
    bool is_inside;
};

// Picks the finest cascade that holds the point at least `margin` texels from its edge, or the
// `coarser`th after that one. A macro, since passing the block's arrays by value would copy them.
#define FIND_IN_CASCADES(it, cascades, position, normal, margin, coarser) { \
    vec3 in_light = (cascades.light_from_relative * vec4(position, 1)).xyz; \
    uint index = 0; \
    for (; index + 1 < cascades.count; index++) { \
        vec4 to_texel = cascades.texel_from_light[index]; \
        vec2 from_middle = abs(in_light.xy * to_texel.z + to_texel.xy - cascades.side / 2.0); \
        if (max(from_middle.x, from_middle.y) < cascades.side / 2.0 - margin) break; \
    } \
    index = min(index + coarser, max(cascades.count, 1) - 1); \
    it = map_point(in_light, mat3(cascades.light_from_relative) * normal, cascades.texel_from_light[index], \
                   cascades.height_from_depth[index].xyz, cascades.side); \
    it.is_inside = it.is_inside && cascades.count > 0; \
}

MapPoint map_point(vec3 position, vec3 normal, vec4 to_texel, vec3 height_from_depth, float side) {
    vec2 texel = position.xy * to_texel.z + to_texel.xy;
    vec2 rise = -normal.xy / max(normal.z, 0.2) * to_texel.w;
    bool is_inside = all(greaterThan(texel, vec2(0))) && all(lessThan(texel, vec2(side)));
    return MapPoint(texel, position.z, rise, to_texel.w, height_from_depth.xy, height_from_depth.z, side, is_inside);
}

// How far the four texels around the grid point `corner` stand above the point's own plane,
// in the order (-, +), (+, +), (+, -), (-, -).
vec4 heights_above(usampler2DArray maps, MapPoint it, vec2 corner) {
    vec4 depths = uintBitsToFloat(textureGather(maps, vec3(corner / it.side, it.layer)));
    vec2 offset = corner - it.texel;
    vec4 plane = it.height + it.rise.x * (offset.x + vec4(-0.5, 0.5, 0.5, -0.5)) + it.rise.y * (offset.y + vec4(0.5, 0.5, -0.5, -0.5));
    vec4 heights = depths * it.height_from_depth.x + it.height_from_depth.y - plane;
    return mix(vec4(-1e9), heights, greaterThan(depths, vec4(0)));
}

// Weights in the order of heights_above, from those of two columns and two rows.
vec4 gather_weights(vec2 columns, vec2 rows) { return columns.xyyx * rows.yyxx; }

#endif
