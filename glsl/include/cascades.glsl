// Reads cascaded depth maps (src/render/maps.rs).
#ifndef CASCADES_GLSL
#define CASCADES_GLSL

#include "frame.glsl"

vec2 texel_of(Cascade it, vec3 position) { return vec4(position, 1) * mat2x4(it.texel_x, it.texel_y); }

// The finest cascade of a map that holds `position` at least `margin` texels from its edge, or the
// `coarser`th after that one.
Cascade find_cascade(uint map, vec3 position, float margin, uint coarser) {
    uint index = map * MOST_CASCADES, last = index + max(frame.cascade_counts[map], 1) - 1;
    for (; index < last; index++) {
        vec2 texel = texel_of(frame.cascades[index], position);
        vec2 to_edge = min(texel, frame.cascades[index].size - texel);
        if (min(to_edge.x, to_edge.y) > margin) break;
    }
    return frame.cascades[min(index + coarser, last)];
}

// A surface point as one cascade sees it.
struct MapPoint {
    vec2 texel;
    float height; // toward the light, in metres, from where depth is 0
    vec2 rise; // of the surface, for each texel
    float texel_size;
    float height_per_depth;
    float layer;
    bool is_inside;
};

MapPoint map_point(Cascade it, vec3 position, vec3 normal) {
    vec2 texel = texel_of(it, position);
    vec2 across = vec2(dot(it.texel_x.xyz, normal), dot(it.texel_y.xyz, normal)) * it.texel_size;
    vec2 rise = -across * it.texel_size / max(dot(it.height.xyz, normal), 0.2);
    bool is_inside = all(greaterThan(min(texel, it.size - texel), vec2(2)));
    float height = dot(it.height, vec4(position, 1));
    return MapPoint(texel, height, rise, it.texel_size, it.height_per_depth, it.layer, is_inside);
}

// How far the four texels around the grid point `corner` stand above the point, in the order
// (-, +), (+, +), (+, -), (-, -). An empty texel is at the very bottom.
vec4 map_heights(usampler2DArray maps, MapPoint it, vec2 corner) {
    vec4 depths = uintBitsToFloat(textureGather(maps, vec3(corner * frame.per_map_side, it.layer)));
    return depths * it.height_per_depth - it.height;
}

// The same for the point's own plane.
vec4 plane_heights(MapPoint it, vec2 corner) {
    const vec4 COLUMNS = vec4(-0.5, 0.5, 0.5, -0.5), ROWS = vec4(0.5, 0.5, -0.5, -0.5);
    return dot(it.rise, corner - it.texel) + it.rise.x * COLUMNS + it.rise.y * ROWS;
}

// Weights in that order, from those of two columns and two rows.
vec4 gather_weights(vec2 columns, vec2 rows) { return columns.xyyx * rows.yyxx; }

#endif
