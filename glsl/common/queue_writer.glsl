// Adds entries to work queues. `per_group` is how many entries one workgroup of the reader takes.
//
// Atomics on one word take turns, so it pays for a subgroup to ask once for all its threads. But they must then meet
// again after one of them has branched off to ask, and Vulkan promises that only where the whole workgroup ran together
// before. So the `_together` functions are called by every thread, outside any branch that only some take.
#ifndef QUEUE_WRITER_GLSL
#define QUEUE_WRITER_GLSL

#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require

#include "common/queues.glsl"
#include "common/workgroup.glsl"

// To need fewer atomics, a GPU asks for its workgroups in lots. The spare ones return at once.
const uint GROUPS_IN_LOT = IS_SOFTWARE ? 1 : 64;

uint groups_for(uint entries, uint per_group) {
    return divide_rounding_up(entries, per_group * GROUPS_IN_LOT) * GROUPS_IN_LOT;
}

// Raises the indirect arguments to cover the entries from `first` up to `end`.
void request_workgroups(uint head, uint first, uint end, uint per_group) {
    uint groups = groups_for(end, per_group);
    if (groups <= groups_for(first, per_group)) return;
    if (first == 0) {
        // Heads start as zeros, and exactly one thread gets the first entry.
        queue_heads[head].groups_z = 1;
        queue_heads[head].vertices_per_entry = queue_layout.vertices_per_entry;
    }
    if (first < GROUPS_IN_ROW * per_group) atomicMax(queue_heads[head].groups_x, min(groups, GROUPS_IN_ROW));
    if (first == 0 || groups > GROUPS_IN_ROW) {
        atomicMax(queue_heads[head].groups_y, divide_rounding_up(groups, GROUPS_IN_ROW));
    }
}

// Reserves `count` entries, and returns the first.
uint reserve(uint queue, uint count, uint per_group) {
    uint head = head_of(queue);
    uint first = atomicAdd(queue_heads[head].count, count);
    request_workgroups(head, first, min(first + count, queue_layout.ranges[queue].capacity), per_group);
    return first;
}

// A thread that wants none gives a `count` of 0. All name one queue.
uint reserve_together(uint queue, uint count, uint per_group) {
    if (IS_SOFTWARE) return count > 0 ? reserve(queue, count, per_group) : 0;
    uint before_this_thread = 0;
    uint total = 0;
    // Sums over a subgroup take many shuffles, and a vote only one instruction.
    if (subgroupAny(count > 0)) {
        before_this_thread = subgroupExclusiveAdd(count);
        total = subgroupAdd(count);
    }
    uint first = 0;
    if (subgroupElect() && total > 0) first = reserve(queue, total, per_group);
    return subgroupBroadcastFirst(first) + before_this_thread;
}

void write_entry(uint queue, uint index, uvec2 entry) {
    QueueRange range = queue_layout.ranges[queue];
    if (index < range.capacity) queue_entries[range.first_entry + index] = entry;
}

void enqueue_together(uint queue, bool is_wanted, uvec2 entry, uint per_group) {
    uint index = reserve_together(queue, uint(is_wanted), per_group);
    if (is_wanted) write_entry(queue, index, entry);
}

// Adds to the queue's statistics, which are kept for the camera's opaque picture alone. It is right for any threads.
void tally(uint queue, uint count) {
    if (TARGET != TARGET_VISIBILITY) return;
    uint total = IS_SOFTWARE ? count : subgroupAdd(count);
    if ((IS_SOFTWARE || subgroupElect()) && total > 0) atomicAdd(queue_heads[head_of(queue)].tally, total);
}

#endif
