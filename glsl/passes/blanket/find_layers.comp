// Chooses each column's layers from the surfaces that were captured in it. A thread takes a column.
#version 460
#include "common/workgroup.glsl"
#include "passes/blanket/crossings.glsl"
#include "passes/blanket/examine.glsl"

layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray found_supports;
layout(set = PASS_SET) writeonly restrict buffer ClearedCrossings { uvec4 cleared_crossings[]; };

struct Candidate {
    Support support;
    float merit; // 0 if there is none
};

// Snow is likeliest on what has room above it and was modelled to face up.
Candidate rate_surface(Region region, ivec2 column, uint index, Word word, float headroom, bool is_lowest,
                       bool has_more_below) {
    const float AMPLE_SLABS = 6.0;
    const float UNDERSIDE_MERIT = 0.2;
    // The lowest floor is most likely the ground, which is kept however many lie over it.
    const float GROUND_MERIT = AMPLE_SLABS + 1.0;
    Face face = examine(region, vec2(column), index, word);
    face.support.headroom = min(headroom, OPEN_SKY);
    // A double-sided underside is no floor, unless it is a ground that was wound the wrong way.
    if (!face.faces_up && headroom < OPEN_SKY && has_more_below) face.support.amount = 0.0;
    float merit = min(headroom / region.slab, AMPLE_SLABS);
    return Candidate(face.support, !face.faces_up ? merit * UNDERSIDE_MERIT : is_lowest ? GROUND_MERIT : merit);
}

void store_layer(Region region, ivec2 column, Support support, uint layer, uint layer_count) {
    support.layer_count = layer_count;
    support.traced_layer = layer;
    imageStore(found_supports, atlas_texel(region, column, layer), pack_support(support));
    cleared_crossings[crossings_index(region.corner + column, layer)] = uvec4(0);
}

void main() {
    Region region = batch.regions[gl_WorkGroupID.z];
    ivec2 column = thread_pixel();
    if (!is_in_region(region, column)) return;

    Support top = NO_SUPPORT;
    Candidate best = Candidate(NO_SUPPORT, 0.0);
    Candidate runner_up = best;
    float ceiling = 0.0;
    // From the highest down, so the low words are read backward.
    for (uint i = 0; i < 2 * KEPT_SLABS; i++) {
        bool is_low = i >= KEPT_SLABS;
        uint place = is_low ? FIRST_LOW_WORD + 2 * KEPT_SLABS - 1 - i : FIRST_HIGH_WORD + i;
        uint index = captured_index(region, column, place);
        Word word = load_captured(index);
        if (word == NO_WORD && !is_low) break;
        if (word == NO_WORD) continue;
        if (is_low) word ^= slab_bits(region);
        float height = captured_height(region, word);
        float headroom = i == 0 ? OPEN_SKY : ceiling - height;
        ceiling = height;
        // Floors that were not kept may lie over the last of the low words.
        if (headroom < region.slab || i == KEPT_SLABS) continue;

        uint next_place = is_low ? place - 1 : i + 1 < KEPT_SLABS ? place + 1 : FIRST_LOW_WORD;
        bool is_lowest = place == FIRST_LOW_WORD;
        bool has_more_below = !is_lowest && load_captured(captured_index(region, column, next_place)) != NO_WORD;
        Candidate candidate = rate_surface(region, column, index, word, headroom, is_lowest, has_more_below);
        if (i == 0) {
            top = candidate.support;
        } else if (candidate.merit > best.merit) {
            runner_up = best;
            best = candidate;
        } else if (candidate.merit > runner_up.merit) {
            runner_up = candidate;
        }
    }

    uint layer_count = uint(top.height > NO_SURFACE) + uint(best.merit > 0.0) + uint(runner_up.merit > 0.0);
    bool is_best_higher = best.support.height > runner_up.support.height;
    uint layer = 0;
    do {
        Support lower = (layer == 1) == is_best_higher ? best.support : runner_up.support;
        store_layer(region, column, layer == 0 ? top : lower, layer, layer_count);
    } while (++layer < layer_count);
}
