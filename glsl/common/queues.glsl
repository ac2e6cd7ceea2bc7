// Work queues. One dispatch fills a queue, and with it the indirect arguments of the dispatch that empties it.
// An entry that does not fit is still counted: the CPU sees that, and grows the queue.
//
// A frame may use its queues in several rounds. Each round has its own heads, so none is ever reset.
#ifndef QUEUES_GLSL
#define QUEUES_GLSL

#include "common/frame.glsl"

// shared with Rust
const uint MAX_QUEUES = 64;

// Atomics on one cache line take turns, with each other and with reads. So each counter has its own.
struct QueueHead {
    uint groups_x; // a VkDispatchIndirectCommand
    uint groups_y;
    uint groups_z;
    uint vertices_per_entry; // a VkDrawIndirectCommand, with an instance for each entry
    uint count;
    uint first_vertex;
    uint first_instance;
    uint gap_before_tally[25];
    uint tally; // of instances or triangles, for statistics
    uint gap_after_tally[31];
};

struct QueueRange {
    uint first_entry;
    uint capacity;
};

layout(set = PASS_SET) uniform QueueBlock {
    QueueRange ranges[MAX_QUEUES];
    uint vertices_per_entry;
} queue_layout;
// end of shared

// Vertex and fragment shaders define this as `readonly`.
#ifndef QUEUE_ACCESS
#define QUEUE_ACCESS
#endif
layout(set = PASS_SET) QUEUE_ACCESS restrict buffer QueueHeads { QueueHead queue_heads[]; };
layout(set = PASS_SET) QUEUE_ACCESS restrict buffer QueueEntries { uvec2 queue_entries[]; };

// The index of this round's first head. The pass defines it, from its push constants.
uint first_queue_head();

uint head_of(uint queue) { return first_queue_head() + queue; }

uint queue_length(uint queue) { return min(queue_heads[head_of(queue)].count, queue_layout.ranges[queue].capacity); }

uvec2 queue_entry(uint queue, uint index) { return queue_entries[queue_layout.ranges[queue].first_entry + index]; }

#endif
