// Raises the snow on settled tiles to its present depth and melt. This is all that a change of those needs at once.
#version 460
#include "common/workgroup.glsl"
#include "passes/blanket/raising.glsl"
#include "snow/thickness.glsl"

layout(set = PASS_SET, rgba32f) uniform writeonly restrict image2DArray made_lifts;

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
        vec2 in_wind = vec2(dot(plan, upwind) * 0.3, dot(plan, vec2(-upwind.y, upwind.x))) / WINDY_WIDTH;
        float is_resolved = 1.0 - smoothstep(0.25, 0.6, spacing / WINDY_WIDTH);
        swell += WINDY_HEIGHT * min(snow.wind, 0.7) * is_resolved * (value_noise(in_wind).x - 0.5);
    }
    return 1.0 + swell * MAX_DEPTH / max(snow.depth, MAX_DEPTH);
}

// A mesh cannot have the grain of a dusting, so it covers as much in larger patches.
float gathered_height(vec2 plan, float thickness) {
    const float PATCH_FREQUENCY = 1.9;
    // In metres.
    const float MIN_HEIGHT = 0.012;
    const float HEIGHT_PER_SURPLUS = 0.05;
    float surplus = mix(-0.1, 1.0, snow_natural_fill(thickness)) - 0.9 * value_noise(plan * PATCH_FREQUENCY).x;
    float patchy = min(surplus * HEIGHT_PER_SURPLUS, max(thickness, MIN_HEIGHT));
    return max(patchy, body_height(thickness));
}

float lift_of(SettledNode node, vec2 plan, float spacing) {
    // Snow fills a hollow by at most this share of its thickness, and stays this far under a ceiling.
    const float MAX_FILLING = 0.75;
    const float MAX_HEADROOM_SHARE = 0.95;
    float unmelted = lying_share(plan, node.warmth, 0.0).unmelted;
    float thickness = snow.depth * node.thickness_share * unmelted * dunes(plan, spacing);
    thickness += clamp(snow.depth * node.smoothing_share, -thickness, MAX_FILLING * thickness);
    thickness = min(thickness, MAX_HEADROOM_SHARE * node.headroom);
    if (raising.thin_snow == THIN_SNOW_SINKS) return body_height(thickness);
    return raising.thin_snow == THIN_SNOW_STAYS ? thickness : gathered_height(plan, thickness);
}

void main() {
    BlanketTileRow tile = raised_tile();
    ivec2 column = thread_pixel();
    vec2 plan = column_in_scene(tile, column) + blanket.grid_offset + raising.world_from_scene;
    vec4 lifts = vec4(0);
    uint layer_count = 1;
    for (uint layer = 0; layer < layer_count; layer++) {
        SettledNode node = load_settled(tile.slot, Node(column, layer));
        layer_count = node.traits.layer_count;
        lifts += lift_of(node, plan, spacing_of(tile.level)) * vec4(equal(uvec4(layer), uvec4(0, 1, 2, 3)));
    }
    imageStore(made_lifts, ivec3(column, tile.slot), lifts);
}
