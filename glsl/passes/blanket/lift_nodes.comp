// Scales the snow on settled tiles to its present depth, melt and line. A change of those needs no new tile at once.
#version 460
#include "common/workgroup.glsl"
#include "passes/blanket/raising.glsl"
#include "snow/line.glsl"
#include "snow/thickness.glsl"

layout(set = PASS_SET, rgba32f) uniform writeonly restrict image2DArray made_thicknesses;

// The swells of open snow, as a share of its depth. Wind draws them out along itself.
float dunes(vec2 plan, float spacing) {
    const float CALM_HEIGHT = 0.12;
    const float WINDY_HEIGHT = 0.3;
    // In metres. Deeper snow has no higher dunes.
    const float MAX_DEPTH = 0.6;
    const float WINDY_WIDTH = 0.9;
    float swell = CALM_HEIGHT * (value_noise(plan * OCTAVE_TURN * vec2(0.41, 0.29)).x - 0.5);
    if (IS_WINDY) {
        vec2 upwind = normalize(snow.direction.xz);
        vec2 in_wind = vec2(dot(plan, upwind) * 0.3, dot(plan, perpendicular(upwind))) / WINDY_WIDTH;
        float is_resolved = 1.0 - smoothstep(0.25, 0.6, spacing / WINDY_WIDTH);
        swell += WINDY_HEIGHT * min(snow.wind, 0.7) * is_resolved * (value_noise(in_wind).x - 0.5);
    }
    return 1.0 + swell * MAX_DEPTH / max(snow.depth, MAX_DEPTH);
}

float thickness_of(SettledNode node, vec2 plan, float spacing) {
    // Snow fills a hollow by at most this share of its thickness.
    const float MAX_FILLING = 0.75;
    float unmelted = lying_share(plan, node.warmth, 0.0).unmelted;
    float thickness = snow.depth * node.thickness_share * unmelted * dunes(plan, spacing);
    thickness *= share_above_line(vec3(plan.x, node.support + raising.world_from_scene.y, plan.y));
    float levelling = min(snow.depth * node.smoothing_share, MAX_FILLING * thickness);
    // Not even rounding may make it negative: shape_snow() clamps between two shares of it.
    return max(thickness + levelling, 0.0);
}

void main() {
    BlanketTileRow tile = raised_tile();
    ivec2 column = thread_pixel();
    vec2 plan = column_in_scene(tile, column) + blanket.grid_offset + raising.world_from_scene.xz;
    vec4 thicknesses = vec4(0);
    uint layer = 0;
    uint layer_count;
    do {
        SettledNode node = load_settled(tile.slot, Node(column, layer));
        layer_count = node.traits.layer_count;
        vec4 channel = vec4(equal(uvec4(layer), uvec4(0, 1, 2, 3)));
        thicknesses += thickness_of(node, plan, spacing_of(tile.level)) * channel;
    } while (++layer < layer_count);
    imageStore(made_thicknesses, ivec3(column, tile.slot), thicknesses);
}
