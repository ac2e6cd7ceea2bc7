// The work space in which tiles of the blanket are made. Each has a region of one atlas: its own columns, and an
// apron of all those that can affect them.
#ifndef BLANKET_REGION_GLSL
#define BLANKET_REGION_GLSL

#include "passes/raster/views.glsl"
#include "snow/blanket/grid.glsl"

// shared with Rust
const int REGION_ATLAS_SIDE = 512;

// Lengths are in metres.
struct Region {
    ivec2 corner; // in the atlas
    int apron; // in columns
    uint slot; // of the tile
    float spacing;
    float slab; // surfaces closer above one another than this count as one
    float lowest; // the y at which height codes start
    float codes_per_metre;
    uint slab_mask; // the bits of a height code that number its slab
    float decal_lift;
    float max_gap; // that snow can bridge
    float smoothing_radius;
    uint diffusion_steps; // in a cycle
    float diffusion_rate;
    float shelter_radius;
    float drift_length;
    vec2 skyline_offset; // from the region's first column to the first texel of its skyline map
    float skyline_texel;
    float skyline_reach;
    float skyline_height_per_depth;
    float skyline_height_at_zero;
};

layout(set = PASS_SET) uniform RegionBlock {
    Region regions[MAX_VIEWS];
    vec3 noon;
    float highest; // the y of the world's top
} batch;
// end of shared

int side_of(Region region) { return BLANKET_NODES + 2 * region.apron; }

// Whether a column is in the tile or at most `margin` columns around it.
bool is_in_region(Region region, ivec2 column, ivec2 margin) {
    ivec2 in_tile = column - region.apron;
    return all(greaterThanEqual(in_tile, -margin)) && all(lessThan(in_tile, BLANKET_NODES + margin));
}

bool is_in_region(Region region, ivec2 column) { return is_in_region(region, column, ivec2(region.apron)); }

ivec3 atlas_texel(Region region, ivec2 column, uint layer) { return ivec3(region.corner + column, layer); }

#endif
