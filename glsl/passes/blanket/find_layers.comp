// Chooses each column's layers from the surfaces that were captured in it. A thread takes a column.
#version 460
#include "common/workgroup.glsl"
#include "passes/blanket/crossings.glsl"
#include "world/triangle.glsl"

layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray found_supports;
layout(set = PASS_SET) writeonly restrict buffer CrossingQuads { uvec4 crossing_quads[]; };

struct Candidate {
    Support support;
    float merit; // 0 if there is none
};

// The word's triangle gives a precise height, and the slope.
Candidate examine(Region region, ivec2 column, uint index, uint64_t word, float headroom) {
    // Snow is likeliest on what has room above it and was modelled to face up.
    const float AMPLE_SLABS = 6.0;
    const float UNDERSIDE_MERIT = 0.2;
    const float MAX_SLOPE = 1000.0;
    TriangleId id = unpack_id(word);
    Instance instance = load_instance(cascade_views[gl_WorkGroupID.z], id.slot);
    Triangle triangle = fetch_triangle(instance, load_shape(instance.shape), id.number);
    mat3 corners = triangle.corners;
    vec3 normal = normalize_or(area_normal(corners), vec3(1, 0, 0)) * (is_mirrored(instance) ? -1.0 : 1.0);
    bool faces_up = normal.y > 0.0;
    bool is_seen = faces_up || (triangle.flags & TRIANGLE_DOUBLE_SIDED) != 0;
    vec2 slope = -normal.xz * (faces_up ? 1.0 : -1.0) / max(abs(normal.y), 1.0 / MAX_SLOPE);
    vec2 plan = (vec2(column) + 0.5 - float(side_of(region)) / 2.0) * region.spacing;

    Support support = NO_SUPPORT;
    support.is_steep = abs(normal.y) < MIN_SUPPORT_NORMAL_Y;
    support.height = support.is_steep ? captured_height(region, word) : corners[0].y + dot(slope, plan - corners[0].xz);
    support.slope = slope;
    support.headroom = min(headroom, OPEN_SKY);
    support.amount = is_seen && !support.is_steep ? snow_amount(triangle.flags) : 0.0;
    support.captured = index;
    return Candidate(support, min(headroom / region.slab, AMPLE_SLABS) * (faces_up ? 1.0 : UNDERSIDE_MERIT));
}

void store(Region region, ivec2 column, Support support, uint layer, uint layer_count) {
    support.layer_count = layer_count;
    support.traced_layer = layer;
    imageStore(found_supports, atlas_texel(region, column, layer), pack_support(support));
    crossing_quads[crossings_index(region.corner + column, layer)] = uvec4(0);
}

void main() {
    // Of equally good ones, the lowest is taken: it is most likely the ground.
    const float GROUND_BONUS = 1.01;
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
        uint64_t word = load_captured(index);
        if (word == 0ul && !is_low) break;
        if (word == 0ul) continue;
        if (is_low) word ^= slab_bits(region);
        float height = captured_height(region, word);
        float headroom = i == 0 ? OPEN_SKY : ceiling - height;
        ceiling = height;
        // Floors that were not kept may lie over the last of the low words.
        if (headroom < region.slab || i == KEPT_SLABS) continue;

        Candidate candidate = examine(region, column, index, word, headroom);
        if (place == FIRST_LOW_WORD) candidate.merit *= GROUND_BONUS;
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
    for (uint layer = 0; layer < max(layer_count, 1); layer++) {
        Support lower = (layer == 1) == is_best_higher ? best.support : runner_up.support;
        store(region, column, layer == 0 ? top : lower, layer, layer_count);
    }
}
