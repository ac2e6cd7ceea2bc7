// Traces long triangles. A thread takes one line of one triangle.
#version 460
#define WRITES_WORDS
#include "common/workgroup.glsl"
#include "passes/blanket/trace.glsl"

void main() {
    const uint QUEUE = FIRST_TILE_QUEUE + CLUSTER_KIND;
    uint first_entry = thread_index() / THREADS_PER_TILE * ENTRIES_PER_TILE;
    if (first_entry + ENTRIES_PER_TILE > queue_length(QUEUE)) return;
    uvec2 entry = queue_entry(QUEUE, first_entry);
    uvec2 first_line_and_axis = queue_entry(QUEUE, first_entry + 1);
    int line = int(first_line_and_axis.x + THREAD_IN_GROUP % THREADS_PER_TILE);
    uint axis = first_line_and_axis.y;

    WorkItem item = unpack_work(entry.x);
    View view = view_at(item.view);
    Region region = batch.regions[item.view];
    Primitive primitive = fetch_primitive(view, load_owner(view, item.slot), entry.y);
    TracedTriangle traced = prepare_for_tracing(region, primitive, pack_id(item.slot, entry.y));
    if (line <= lines_through(region, traced, axis).y) trace_line(region, traced, axis, line);
}
