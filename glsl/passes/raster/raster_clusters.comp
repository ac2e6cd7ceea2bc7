// Rasterises clusters, a thread to a triangle. Larger triangles are queued, tile by tile, for raster_tiles.comp.
#version 460
#include "common/queue_writer.glsl"
#include "passes/raster/fragment.glsl"
#include "passes/raster/edges.glsl"

// Costlier fragments are worth spreading over several threads sooner.
const int MAX_SMALL_PIXELS = CLUSTER_KIND == CLUSTER_SEE_THROUGH ? 12 : IS_SOFTWARE ? 36 : 64;
// 32-bit edge functions hold only while all of a triangle, not just its visible part, is this small.
const int MAX_SMALL_EXTENT = 64 << SUBPIXEL_BITS;
const uint TILE_QUEUE = FIRST_TILE_QUEUE + CLUSTER_KIND;

bool is_small(ScreenTriangle screen) {
    ivec2 extent = abs(screen.b.snapped - screen.a.snapped) | abs(screen.c.snapped - screen.a.snapped);
    ivec2 size = screen.last - screen.first + 1;
    return screen.is_snapped && (extent.x | extent.y) < MAX_SMALL_EXTENT && size.x * size.y <= MAX_SMALL_PIXELS;
}

// Walks the triangle's box. The three edge functions are the components of an ivec3, opposite a, b and c.
void draw_small(View view, Primitive primitive, ScreenTriangle screen, uint64_t id) {
    ivec2 origin = (screen.first << SUBPIXEL_BITS) + HALF_PIXEL;
    ivec2 a = screen.a.snapped - origin;
    ivec2 b = screen.b.snapped - origin;
    ivec2 c = screen.c.snapped - origin;
    ivec2 bc = edge_gradient(b, c) * screen.winding;
    ivec2 ca = edge_gradient(c, a) * screen.winding;
    ivec2 ab = edge_gradient(a, b) * screen.winding;
    ivec3 per_x = ivec3(bc.x, ca.x, ab.x);
    ivec3 per_y = ivec3(bc.y, ca.y, ab.y);
    ivec3 bias = ivec3(top_left_bias(bc), top_left_bias(ca), top_left_bias(ab));
    ivec3 row_start = -(per_x * ivec3(b.x, c.x, a.x) + per_y * ivec3(b.y, c.y, a.y));

    // The edge functions are barycentric coordinates times their sum.
    float edge_sum = float(row_start.x + row_start.y + row_start.z);
    vec2 depth_steps = (vec2(screen.b.depth, screen.c.depth) - screen.a.depth) / edge_sum;

    // One loop, not two, keeps the threads of a subgroup together.
    ivec2 size = screen.last - screen.first + 1;
    ivec2 pixel = screen.first;
    ivec3 edges = row_start;
    for (int i = 0; i < size.x * size.y; i++) {
        if (is_inside(edges + bias)) {
            write_fragment(view, primitive, id, pixel, screen.a.depth + dot(vec2(edges.yz), depth_steps));
        }
        pixel.x++;
        edges += per_x << SUBPIXEL_BITS;
        if (pixel.x > screen.last.x) {
            pixel = ivec2(screen.first.x, pixel.y + 1);
            row_start += per_y << SUBPIXEL_BITS;
            edges = row_start;
        }
    }
}

// The tiles of one triangle, and their place in the queue.
struct TileGrid {
    uvec2 triangle;
    ivec2 first_pixel;
    ivec2 counts;
    uint first_entry;
};

// Writes every `stride`th tile, from `first_tile`.
void write_tiles(TileGrid grid, int first_tile, int stride) {
    for (int tile = first_tile; tile < grid.counts.x * grid.counts.y; tile += stride) {
        // A GPU divides floats much faster than integers.
        int row = int((float(tile) + 0.5) / float(grid.counts.x));
        ivec2 first_pixel = grid.first_pixel + ivec2(tile - row * grid.counts.x, row) * TILE_SIZE;
        uint entry = grid.first_entry + ENTRIES_PER_TILE * tile;
        write_entry(TILE_QUEUE, entry, grid.triangle);
        write_entry(TILE_QUEUE, entry + 1, uvec2(first_pixel));
    }
}

// The grid of one thread of the subgroup.
TileGrid broadcast_grid(TileGrid grid, uint thread) {
    return TileGrid(subgroupBroadcast(grid.triangle, thread), subgroupBroadcast(grid.first_pixel, thread),
                    subgroupBroadcast(grid.counts, thread), subgroupBroadcast(grid.first_entry, thread));
}

// Every thread calls this, with no tiles if it has none, so that all can help with the ground's thousand.
void enqueue_tiles(uvec2 triangle, ivec2 first_pixel, ivec2 counts) {
    const int MAX_TILES_ALONE = 16;
    const uint ENTRIES_PER_GROUP = ENTRIES_PER_TILE * GROUP_SIZE / THREADS_PER_TILE;
    int count = counts.x * counts.y;
    uint first_entry = count > 0 ? reserve(TILE_QUEUE, ENTRIES_PER_TILE * count, ENTRIES_PER_GROUP) : 0;
    TileGrid grid = TileGrid(triangle, first_pixel, counts, first_entry);

    bool needs_help = !IS_SOFTWARE && count > MAX_TILES_ALONE;
    if (!needs_help) write_tiles(grid, 0, 1);
    while (!IS_SOFTWARE && subgroupAny(needs_help)) {
        uint helped = subgroupBallotFindLSB(subgroupBallot(needs_help));
        uvec4 helpers = subgroupBallot(true);
        int rank = int(subgroupBallotExclusiveBitCount(helpers));
        write_tiles(broadcast_grid(grid, helped), rank, int(subgroupBallotBitCount(helpers)));
        needs_help = needs_help && gl_SubgroupInvocationID != helped;
    }
}

void main() {
    const uint QUEUE = FIRST_CLUSTER_QUEUE + CLUSTER_KIND;
    if (group_index() >= queue_length(QUEUE)) return;
    uvec2 entry = queue_entry(QUEUE, group_index());
    WorkItem item = unpack_work(entry.x);
    View view = view_at(item.view);
    Instance instance = load_instance(view, item.slot);
    ShapeRow shape = load_shape(instance.shape);
    ClusterRow cluster = load_cluster(entry.y);

    for (uint done = 0; done < cluster.triangle_count; done += GROUP_SIZE) {
        // Spare threads fetch the last triangle and draw nothing, but stay to help with tiles.
        uint index = done + THREAD_IN_GROUP;
        uint number = cluster.first_triangle + min(index, cluster.triangle_count - 1);
        Primitive primitive = fetch_primitive(view, instance, shape, number);
        ScreenTriangle screen = project_primitive(view, primitive);
        bool is_drawn = screen.winding != 0 && index < cluster.triangle_count;
        bool is_drawn_here = is_small(screen);

        ivec2 tile_counts = (screen.last - screen.first) / TILE_SIZE + 1;
        enqueue_tiles(uvec2(entry.x, number), screen.first, is_drawn && !is_drawn_here ? tile_counts : ivec2(0));
        if (is_drawn && is_drawn_here) draw_small(view, primitive, screen, pack_id(item.slot, number));
    }
}
