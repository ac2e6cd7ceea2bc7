// One step of diffusion along the links (von Festenberg and Gumhold 2011). It rounds a low thing into a mound. Snow
// drains off at a drop, which gives a roof its shoulders and leaves little on what is narrow.
//
// Plain steps would take the square of the distance. Each of these also overshoots along the last one, and a
// cycle of them gets there in about as many steps as cells (fast semi-iterative diffusion, Hafner et al. 2016).
#version 460
#include "common/workgroup.glsl"
#include "passes/blanket/links.glsl"
#include "passes/blanket/pile.glsl"

// shared with Rust
// One cycle leaves ripples, which the second takes out.
const uint DIFFUSION_CYCLES = 2;

layout(push_constant) uniform DiffusionConstants {
    uint step_index;
} diffusion;
// end of shared

// Until it is written, it holds the piles of the step before the last.
layout(set = PASS_SET, rgba32ui) uniform restrict uimage2DArray made_piles;

// The share of its thickness that a node loses over a border, for each unit of time.
float drain_over(Region region, Border border) {
    // The snow would end this share of the smoothing radius beyond its edge. Without room for a rim it ends sooner.
    const float OVERHANG = 0.5;
    const float FLUSH_OVERHANG = 0.2;
    float radius = region.smoothing_radius / region.spacing;
    float overhang = (border.kind == BORDER_FLUSH ? FLUSH_OVERHANG : OVERHANG) * radius;
    // A slanting edge is met by more links, each of which stands for less of it.
    float facing = cos(border.angle);
    return facing / max(max(border.reach, 0.0) * facing + overhang, 1.0);
}

vec3 flow_from(Region region, ivec2 column, LinkedNode node, Pile own, uint direction) {
    Link link = unpack_link(node.links, direction);
    // A weak link must resist as much as a long way does.
    float conductance = link.strength / mix(region.smoothing_radius / region.spacing, 1.0, link.strength);
    vec3 flow = vec3(0);
    if (conductance > 0.0) {
        flow = conductance * (load_pile(region, column + step_toward(direction), link.layer).values - own.values);
    }
    if (link.strength == 1.0) return flow;
    // Beyond a border the support goes on as it slopes, or a roof's snow would pile up at the eaves.
    flow.x += (1.0 - conductance) * dot(own.slope, vec2(step_toward(direction))) * region.spacing;
    if (link.falls) {
        flow.y -= (1.0 - link.strength) * drain_over(region, unpack_border(node.borders, direction)) * own.values.y;
    }
    return flow;
}

void main() {
    Region region = batch.regions[gl_WorkGroupID.z];
    ivec2 column = thread_pixel();
    // Later steps only need what can still reach the tile.
    int steps_left = int(DIFFUSION_CYCLES * region.diffusion_steps) - 1 - int(diffusion.step_index);
    if (steps_left < 0 || !is_in_region(region, column, ivec2(min(steps_left, region.apron)))) return;
    float in_cycle = float(diffusion.step_index % region.diffusion_steps);
    float overshoot = (4.0 * in_cycle + 2.0) / (2.0 * in_cycle + 3.0);

    uint layer = 0;
    uint layer_count;
    do {
        LinkedNode node = load_linked(region, column, layer);
        layer_count = layer_count_of(node.links);
        Pile pile = load_pile(region, column, layer);
        ivec3 texel = atlas_texel(region, column, layer);
        vec3 flow = vec3(0);
        for (uint direction = 0; direction < DIRECTIONS; direction++) {
            flow += flow_from(region, column, node, pile, direction);
        }
        vec3 last_change = in_cycle > 0.0 ? pile.values - uintBitsToFloat(imageLoad(made_piles, texel).xyz) : vec3(0);
        pile.values += overshoot * region.diffusion_rate * flow + (overshoot - 1.0) * last_change;
        imageStore(made_piles, texel, pack_pile(pile));
    } while (++layer < layer_count);
}
