// Traces clusters, a thread to a triangle. Long triangles are queued, in strips of lines, for trace_strips.comp.
#version 460
#define WRITES_WORDS
#include "passes/raster/tile_writer.glsl"
#include "passes/blanket/trace.glsl"

// In a strip's entry, the first pixel is its first line and its axis.
void trace_triangle(Region region, TracedTriangle traced, uvec2 entry, bool is_wanted) {
    const int MAX_LINES_ALONE = 2;
    for (uint axis = 0; axis < 2; axis++) {
        ivec2 lines = lines_through(region, traced, axis);
        int line_count = is_wanted ? lines.y - lines.x + 1 : 0;
        bool is_long = line_count > MAX_LINES_ALONE;
        int strip_count = is_long ? (line_count - 1) / int(THREADS_PER_TILE) + 1 : 0;
        enqueue_tiles(entry, ivec2(lines.x, axis), ivec2(strip_count, 1), ivec2(THREADS_PER_TILE, 1));
        for (int i = 0; i < (is_long ? 0 : line_count); i++) trace_line(region, traced, axis, lines.x + i);
    }
}

void main() {
    const uint QUEUE = FIRST_CLUSTER_QUEUE + CLUSTER_KIND;
    if (group_index() >= queue_length(QUEUE)) return;
    uvec2 entry = queue_entry(QUEUE, group_index());
    WorkItem item = unpack_work(entry.x);
    View view = view_at(item.view);
    Region region = batch.regions[item.view];
    Owner owner = load_owner(view, item.slot);
    Run triangles = run_in(entry.y);

    uint done = 0;
    do {
        uint index = done + THREAD_IN_GROUP;
        uint number = triangles.first + min(index, triangles.count - 1);
        Primitive primitive = fetch_primitive(view, owner, number);
        bool is_wanted = index < triangles.count && !primitive.is_skipped;
        TracedTriangle traced = prepare_for_tracing(region, primitive, pack_id(item.slot, number));
        trace_triangle(region, traced, uvec2(entry.x, number), is_wanted);
        done += GROUP_SIZE;
    } while (done < triangles.count);
}
