// Smooths deposits along x.
#version 460
#include "common/workgroup.glsl"
#include "passes/blanket/smoothing.glsl"

layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2DArray made_deposits;

void main() {
    Region region = batch.regions[gl_WorkGroupID.z];
    ivec2 column = thread_pixel() + ivec2(region.apron, 0);
    int smoothed_rows = min(int(region.shelter_radius / region.spacing) + 1, region.apron);
    if (!is_in_region(region, column, ivec2(0, smoothed_rows))) return;
    uint layer_count = 1;
    for (uint layer = 0; layer < layer_count; layer++) {
        Deposit deposit = load_deposit(region, column, layer);
        layer_count = layer_count_of(deposit.links);
        if (layer_count > 0) deposit = smooth_along(region, column, layer, deposit, 0);
        imageStore(made_deposits, atlas_texel(region, column, layer), pack_deposit(deposit));
    }
}
