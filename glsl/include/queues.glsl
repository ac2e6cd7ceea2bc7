// Work queues. One pass fills a queue and with it the indirect arguments of the pass that empties it.
// An entry that does not fit is still counted: the CPU sees that, grows the queue and draws again.
#ifndef QUEUES_GLSL
#define QUEUES_GLSL

#include "frame.glsl"

// The last two are followed by one for each other kind of cluster. After those, each of the users'
// shaders has a queue of pixels.
const uint CELL_QUEUE = 0, FAR_CELL_QUEUE = 1, CHUNK_QUEUE = 2, IMPOSTOR_QUEUE = 3, CLUSTER_QUEUE = 4, TILE_QUEUE = 7;

const uint PHASE_ONLY = 0, PHASE_EARLY = 1, PHASE_LATE = 2;

// One run of the cull-and-rasterise routine (src/render/rounds.rs).
layout(push_constant) uniform Round {
    uint number;
    uint views; // a bit for each
    uint phase; // or, while shading, which of the users' shaders runs
    uint batch; // this batch in the low half, and how many there are in the high
} this_round;

// Atomics on one cache line take turns, with each other and with reads. So each counter has its own.
struct QueueHead {
    uint groups_x; // a VkDispatchIndirectCommand
    uint groups_y;
    uint groups_z;
    uint vertex_count; // a VkDrawIndirectCommand
    uint count;
    uint first_vertex;
    uint first_instance;
    uint padding[25];
    uint tally; // of instances or triangles, for statistics
    uint more_padding[31];
};

#ifndef QUEUE_ACCESS
#define QUEUE_ACCESS
#endif
layout(set = 2, binding = 1) QUEUE_ACCESS restrict buffer QueueHeads { QueueHead queue_heads[]; };
layout(set = 2, binding = 2) QUEUE_ACCESS restrict buffer QueueEntries { uvec2 queue_entries[]; };

// An axis may hold only 65,535 workgroups, so they come in rows.
const uint GROUPS_IN_ROW = 4096;

uint head_of(uint queue) { return this_round.number * QUEUE_COUNT + queue; }
uint queue_length(uint queue) { return min(queue_heads[head_of(queue)].count, frame.queue_ranges[queue].y); }
uvec2 queue_entry(uint queue, uint index) { return queue_entries[frame.queue_ranges[queue].x + index]; }

// Most entries start with an instance's slot, its view, and whether the early phase took it.
uint pack_work(uint slot, uint view, bool is_early) { return slot << 6 | view << 1 | uint(is_early); }
uint slot_of(uint work) { return work >> 6; }
uint view_of(uint work) { return work >> 1 & 31u; }
bool was_early(uint work) { return (work & 1u) != 0; }

#endif
