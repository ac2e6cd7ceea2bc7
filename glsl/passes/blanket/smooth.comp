// Smooths deposits: widely along x and z, and then narrowly along x. settle.comp does the last pass.
#version 460
#include "common/workgroup.glsl"
#include "passes/blanket/smoothing.glsl"

// shared with Rust
layout(push_constant) uniform SmoothConstants {
    uint pass;
} smoothing;
// end of shared

layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray made_deposits;

// The columns around the tile that later passes read.
ivec2 wanted_margin(Region region) {
    int narrow = int(NARROW_SMOOTHING * region.shelter_radius / region.spacing);
    return ivec2(smoothing.pass < 2 ? narrow : 0, smoothing.pass == 0 ? deposit_margin(region) : narrow);
}

void main() {
    Region region = batch.regions[gl_WorkGroupID.z];
    ivec2 margin = wanted_margin(region);
    ivec2 column = thread_pixel() + region.apron - margin;
    if (!is_in_region(region, column, margin)) return;
    uint axis = smoothing.pass & 1u;
    float radius_share = smoothing.pass < 2 ? WIDE_SMOOTHING : NARROW_SMOOTHING;
    uint layer_count = 1;
    for (uint layer = 0; layer < layer_count; layer++) {
        Deposit deposit = load_deposit(region, column, layer);
        layer_count = layer_count_of(deposit.links);
        if (layer_count > 0) deposit = smooth_along(region, column, layer, deposit, axis, radius_share);
        imageStore(made_deposits, atlas_texel(region, column, layer), pack_deposit(deposit));
    }
}
