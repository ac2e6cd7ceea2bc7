// One round of the rasteriser: its push constants, its queues, and what their entries hold.
//
//     cells -> instances -+-> chunks of clusters -+-> clusters -+-> small triangles
//                         +-> a lone cluster -----+             +-> tiles of large triangles
//                         +-> impostors
#ifndef ROUND_GLSL
#define ROUND_GLSL

#include "common/queues.glsl"
#include "passes/raster/views.glsl"
#include "world/rows.glsl"

// shared with Rust
const uint CELL_QUEUE = 0;
// Cells whose instances are all impostors of a few pixels.
const uint FAR_CELL_QUEUE = 1;
const uint CHUNK_QUEUE = 2;
const uint IMPOSTOR_QUEUE = 3;
// There is one of these two for each kind of cluster.
const uint FIRST_CLUSTER_QUEUE = 4;
const uint FIRST_TILE_QUEUE = FIRST_CLUSTER_QUEUE + CLUSTER_KINDS;
const uint RASTER_QUEUES = FIRST_TILE_QUEUE + CLUSTER_KINDS;

// The part that a round plays in occlusion culling.
const uint PHASE_ONLY = 0;
const uint PHASE_EARLY = 1;
const uint PHASE_LATE = 2;

layout(push_constant) uniform RoundConstants {
    uint first_queue_head;
    uint phase;
    uint cell_count;
    uint batch; // a view that overflows the largest queues is drawn in batches of its instances
    uint batch_count; // a power of two
    uint culls_frustum;
    uint has_previous_pyramid;
    uint writes_low_halves; // see word_writer.glsl
    uint reuses_queues; // which were filled for drawing the high halves
    vec2 viewport; // of the hardware rasteriser, in pixels
} this_round;
// end of shared

// A chunk's entry is a run of its shape's clusters, or with this bit of its cap's.
const uint CHUNK_OF_CAP = 1u << 31;
const uint CHUNK_CLUSTERS = 1 << RUN_COUNT_BITS;
const uint THREADS_PER_TILE = 8;
// A tile takes two entries of its queue: the triangle, and the tile's first pixel.
const uint ENTRIES_PER_TILE = 2;

// The kind of cluster that this pipeline rasterises.
layout(constant_id = FIRST_PASS_CONSTANT) const uint CLUSTER_KIND = CLUSTER_SOLID;
// Whether this pipeline takes the far cells.
layout(constant_id = FIRST_PASS_CONSTANT + 1) const bool TAKES_FAR_CELLS = false;

// Whether solid triangles go into real attachments, with early depth tests. Decals change their own depth, so their
// clusters are then queued with the see-through ones.
layout(constant_id = FIRST_PASS_CONSTANT + 2) const bool DRAWS_INTO_ATTACHMENTS = false;

// A far house of its own has a dozen triangles, and a GPU would spend its time on starting a workgroup for each.
uint clusters_per_group(uint kind) {
    const uint SMALL_CLUSTERS_PER_GROUP = 4;
    bool are_small = HAS_MANY_SMALL_MESHES && !IS_SOFTWARE && !MAKES_BLANKET && kind == CLUSTER_SOLID;
    return are_small ? SMALL_CLUSTERS_PER_GROUP : 1;
}

uint first_queue_head() { return this_round.first_queue_head; }

// What the first word of every entry says.
struct WorkItem {
    uint slot; // of an instance; or the cell, or the block of the blanket
    uint view;
    bool is_early; // the early phase takes or took it
};

uint pack_work(WorkItem item) { return (item.slot << VIEW_INDEX_BITS | item.view) << 1 | uint(item.is_early); }

WorkItem unpack_work(uint word) {
    return WorkItem(word >> (VIEW_INDEX_BITS + 1), word >> 1 & MAX_VIEWS - 1, (word & 1u) != 0);
}

#endif
