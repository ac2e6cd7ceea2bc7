// Blurs the weather along one axis, following the links. A step in shelter or sunlight so becomes a ramp whose length
// grows with the depth, which keeps the snow under its angle of repose. The second axis ends with a pile.
#version 460
#include "snow_block.glsl"
#include "common/workgroup.glsl"
#include "passes/blanket/deposits.glsl"
#include "passes/blanket/pile.glsl"

layout(constant_id = FIRST_PASS_CONSTANT) const uint AXIS = 0;
layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray made_nodes;

// The weights fall evenly with distance.
vec3 blurred_weather(Region region, ivec2 column, uint layer, Deposit own) {
    float radius = region.shelter_radius / region.spacing;
    vec4 sum = vec4(own.weather, 1);
    for (int side = 0; side < 2; side++) {
        uint direction = side == 0 ? AXIS : opposite(AXIS);
        uint links = own.links;
        float carried = 1.0;
        for (int steps = 1; float(steps) < radius; steps++) {
            Link link = unpack_link(links, direction);
            // Under a roof, the weather also comes from beyond a drop.
            carried *= layer > 0 && link.falls ? 1.0 : link.strength;
            if (link.layer == NO_LAYER || carried == 0.0) break;
            Deposit other = load_deposit(region, column + step_toward(direction) * steps, link.layer);
            links = other.links;
            sum += vec4(other.weather, 1) * (carried * (1.0 - float(steps) / radius));
        }
    }
    return sum.xyz / sum.w;
}

// The edge of a roof is half open, yet the ground there has most of its snow. The faintest tail is cut off.
float supply_from(float openness) {
    const float TAIL = 0.01;
    float share = saturate((openness - TAIL) / (1.0 - 2.0 * TAIL));
    return share * (2.0 - share);
}

// Of the square around a node, which may reach over a step.
float mean_support(Region region, ivec2 column, uint layer) {
    LinkedNode node = load_linked(region, column, layer);
    float mean = node.support;
    for (uint direction = 0; direction < DIRECTIONS; direction++) {
        Link link = unpack_link(node.links, direction);
        float share = link.strength * share_beyond(unpack_border(node.borders, direction));
        if (share > 0.0) {
            mean += share * (load_linked(region, column + step_toward(direction), link.layer).support - node.support);
        }
    }
    return mean;
}

Pile pile_of(Deposit deposit, float support) {
    // The share of the depth that wind takes from open places, for each share that it adds to a drift.
    const float SCOUR = 0.08;
    float supply = supply_from(deposit.weather.x);
    float thickness = deposit.hold * supply * (1.0 + snow.drift * (deposit.weather.y - SCOUR));
    return Pile(vec3(support, thickness, deposit.weather.z), deposit.slope, supply);
}

void main() {
    Region region = batch.regions[gl_WorkGroupID.z];
    ivec2 column = thread_pixel();
    if (!is_in_region(region, column)) return;
    uint layer = 0;
    uint layer_count;
    do {
        Deposit deposit = load_deposit(region, column, layer);
        layer_count = layer_count_of(deposit.links);
        if (layer_count > 0) deposit.weather = blurred_weather(region, column, layer, deposit);
        uvec4 quad = pack_deposit(deposit);
        if (AXIS == 1) quad = pack_pile(pile_of(deposit, mean_support(region, column, layer)));
        imageStore(made_nodes, atlas_texel(region, column, layer), quad);
    } while (++layer < layer_count);
}
