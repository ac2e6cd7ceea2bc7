// Reads cascaded depth maps. Positions are relative to the camera.
#ifndef CASCADES_GLSL
#define CASCADES_GLSL

#include "common/frame.glsl"

// shared with Rust
const uint MAX_CASCADES = 8;

// Straight down.
const uint SKY_MAP = 0;
// Along the snow's direction, if that is another.
const uint WIND_MAP = 1;
// Along `snow.noon`.
const uint MELT_MAP = 2;
// Along the sun's direction. Only this one holds the snow.
const uint SUN_MAP = 3;
const uint MAP_COUNT = 4;

// The first three fields are dotted with a position and 1.
struct Cascade {
    vec4 texel_x;
    vec4 texel_y;
    vec4 height;
    vec2 size; // the part of the layer that is drawn; zero if there is no cascade
    float texel_size;
    float height_per_depth;
    float layer;
};

layout(set = PASS_SET) uniform DepthMapBlock {
    Cascade cascades[MAP_COUNT * MAX_CASCADES]; // for each map, from the finest to the widest
    uvec4 cascade_counts;
    float per_side; // one over the side of a layer, in texels
    uint partial_layers; // of the sun's map, a bit for each (pages.glsl)
} depth_maps;
// end of shared

vec2 texel_in(Cascade cascade, vec3 position) { return vec4(position, 1) * mat2x4(cascade.texel_x, cascade.texel_y); }

float texels_to_edge(Cascade cascade, vec2 texel) {
    vec2 to_edges = min(texel, cascade.size - texel);
    return min(to_edges.x, to_edges.y);
}

// The finest cascade of a map that holds `position` at least `margin` texels from its edge.
Cascade find_cascade(uint map, vec3 position, float margin) {
    uint index = map * MAX_CASCADES;
    uint last = index + max(depth_maps.cascade_counts[map], 1) - 1;
    for (; index < last; index++) {
        Cascade cascade = depth_maps.cascades[index];
        if (texels_to_edge(cascade, texel_in(cascade, position)) > margin) break;
    }
    return depth_maps.cascades[index];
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

MapPoint map_point(Cascade cascade, vec3 position, vec3 normal) {
    // A surface seen edge-on would rise without limit.
    const float MIN_FACING = 0.2;
    const float FILTER_TEXELS = 2.0;
    vec2 tilt = vec2(dot(cascade.texel_x.xyz, normal), dot(cascade.texel_y.xyz, normal)) * cascade.texel_size;
    MapPoint point;
    point.texel = texel_in(cascade, position);
    point.height = dot(cascade.height, vec4(position, 1));
    point.rise = -tilt * cascade.texel_size / max(dot(cascade.height.xyz, normal), MIN_FACING);
    point.texel_size = cascade.texel_size;
    point.height_per_depth = cascade.height_per_depth;
    point.layer = cascade.layer;
    point.is_inside = texels_to_edge(cascade, point.texel) > FILTER_TEXELS;
    return point;
}

// How far the four texels around the grid point `corner` stand above the point, in the order of
// textureGather: (-, +), (+, +), (+, -), (-, -). An empty texel is at the very bottom.
vec4 map_heights(usampler2DArray maps, MapPoint point, vec2 corner) {
    vec4 depths = uintBitsToFloat(textureGather(maps, vec3(corner * depth_maps.per_side, point.layer)));
    return depths * point.height_per_depth - point.height;
}

// The same for the point's own plane.
vec4 plane_heights(MapPoint point, vec2 corner) {
    const vec4 COLUMNS = vec4(-0.5, 0.5, 0.5, -0.5);
    const vec4 ROWS = vec4(0.5, 0.5, -0.5, -0.5);
    return dot(point.rise, corner - point.texel) + point.rise.x * COLUMNS + point.rise.y * ROWS;
}

// Weights in that order, from those of two columns and two rows.
vec4 gather_weights(vec2 columns, vec2 rows) { return columns.xyyx * rows.yyxx; }

vec4 bilinear_weights(vec2 fraction) {
    return gather_weights(vec2(1.0 - fraction.x, fraction.x), vec2(1.0 - fraction.y, fraction.y));
}

#endif
