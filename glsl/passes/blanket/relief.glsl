// How high the cliff is that a column is part of. Whether a ledge on it gets a node is chance, so all steps and steep
// faces of one cliff go by its whole height. They are then buried together.
#ifndef BLANKET_RELIEF_GLSL
#define BLANKET_RELIEF_GLSL

#include "snow_block.glsl"
#include "passes/blanket/supports.glsl"

// Between these many depths of height, a cliff stops pulling on the snow beside it.
const vec2 CLIFF_FADE = vec2(1.0, 1.3);

// Snow this deep hides a step. However thin it is, it passes over bumps that the grid can hardly see.
float hidden_step(Region region) { return max(snow.depth, region.spacing / 4.0); }

struct Cliff {
    // How far the surface goes on falling and climbing, beyond what a roof's slope explains.
    float foot;
    float top;
    bool is_over_a_drop;
};

Cliff find_cliff(Region region, ivec2 column) {
    const float STEEPEST_ROOF = 1.6;
    const float LOOKING_DISTANCE = 0.45;
    const int RAYS = 8;
    const int MAX_SAMPLES = 5;
    // A step of more depths is a wall of its own, such as that of a house behind a doorstep.
    const float MAX_CLIFF_STEP = 1.6;
    float reach = max(LOOKING_DISTANCE * snow.depth / region.spacing, 2.0);
    int samples = min(int(ceil(reach)), MAX_SAMPLES);
    float start = load_support(region, column, 0).height;
    vec2 range = vec2(start);
    bool is_over_a_drop = false;
    for (int ray = 0; ray < RAYS; ray++) {
        float angle = float(ray) * FULL_TURN / float(RAYS);
        float last = start;
        // What lies over a crest or across a ditch is another cliff.
        vec2 passed = vec2(start);
        for (int i = 1; i <= samples; i++) {
            ivec2 offset = ivec2(round(vec2(cos(angle), sin(angle)) * (reach * float(i) / float(samples))));
            if (!is_in_region(region, column + offset)) break;
            float height = load_support(region, column + offset, 0).height;
            is_over_a_drop = is_over_a_drop || last - height > MAX_CLIFF_STEP * hidden_step(region);
            if (abs(height - last) > MAX_CLIFF_STEP * hidden_step(region)) break;
            float allowance = STEEPEST_ROOF * max(length(vec2(offset)) - 1.5, 0.0) * region.spacing;
            if (passed.y <= start + region.spacing) range.x = min(range.x, height + allowance);
            if (passed.x >= start - region.spacing) range.y = max(range.y, height - allowance);
            passed = vec2(min(passed.x, height), max(passed.y, height));
            last = height;
        }
    }
    return Cliff(range.x, range.y, is_over_a_drop);
}

#endif
