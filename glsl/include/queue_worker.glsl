// For compute passes that take work from queues and add to them.
#ifndef QUEUE_WORKER_GLSL
#define QUEUE_WORKER_GLSL

#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require

#include "queues.glsl"

layout(local_size_x_id = 0) in;
#define LANES gl_WorkGroupSize.x
#define LANE gl_LocalInvocationID.x

uint group_index() { return gl_WorkGroupID.y * GROUPS_IN_ROW + gl_WorkGroupID.x; }

uint reserve_alone(uint queue, uint count, uint per_group) {
    uint head = head_of(queue), capacity = frame.queue_ranges[queue].y;
    uint first = atomicAdd(queue_heads[head].count, count);
    // Atomics on one word take turns, so a GPU asks for its workgroups in lots; the spare ones return at once.
    const uint LOT = IS_SOFTWARE ? 1 : 64;
    uint per_lot = per_group * LOT, groups = (min(first + count, capacity) + per_lot - 1) / per_lot * LOT;
    if (groups > (first + per_lot - 1) / per_lot * LOT) {
        bool is_one_row = groups <= GROUPS_IN_ROW;
        if (first < GROUPS_IN_ROW * per_group) atomicMax(queue_heads[head].groups_x, min(groups, GROUPS_IN_ROW));
        if (!is_one_row) atomicMax(queue_heads[head].groups_y, (groups + GROUPS_IN_ROW - 1) / GROUPS_IN_ROW);
    }
    return first;
}

// Reserves `count` entries, of which a workgroup will take `per_group`, and returns the first.
// A subgroup asks once for all its threads, so they must name one queue.
uint reserve(uint queue, uint count, uint per_group) {
    if (IS_SOFTWARE) return reserve_alone(queue, count, per_group);
    uint before = subgroupExclusiveAdd(count), total = subgroupAdd(count), first = 0;
    if (subgroupElect()) first = reserve_alone(queue, total, per_group);
    return subgroupBroadcastFirst(first) + before;
}

void put(uint queue, uint index, uvec2 entry) {
    if (index < frame.queue_ranges[queue].y) queue_entries[frame.queue_ranges[queue].x + index] = entry;
}

void enqueue(uint queue, uvec2 entry, uint per_group) { put(queue, reserve(queue, 1, per_group), entry); }

// For threads that name different queues.
void enqueue_mixed(uint queue, uvec2 entry, uint per_group) {
    for (bool is_waiting = true; is_waiting;) {
        if (IS_SOFTWARE || queue == subgroupBroadcastFirst(queue)) enqueue(queue, entry, per_group), is_waiting = false;
    }
}

void tally(uint queue, uint count) {
    if (TARGET != TARGET_CAMERA) return;
    uint total = IS_SOFTWARE ? count : subgroupAdd(count);
    if (IS_SOFTWARE || subgroupElect()) atomicAdd(queue_heads[head_of(queue)].tally, total);
}

#endif
