// Cuts a large triangle's work into tiles, and queues them.
#ifndef TILE_WRITER_GLSL
#define TILE_WRITER_GLSL

#extension GL_KHR_shader_subgroup_shuffle : require

#include "common/queue_writer.glsl"
#include "passes/raster/round.glsl"

const uint TILE_QUEUE = FIRST_TILE_QUEUE + CLUSTER_KIND;

// The tiles of one triangle, and their place in the queue.
struct TileGrid {
    uvec2 triangle;
    ivec2 first_pixel;
    ivec2 counts;
    uint first_entry;
};

// Writes every `stride`th tile, from `first_tile`. The ground has thousands, and the whole dispatch waits for the
// subgroup that writes them. So the loop does not divide, and the queue's end is found before it.
void write_tiles(TileGrid grid, ivec2 tile_size, int first_tile, int stride) {
    QueueRange range = queue_layout.ranges[TILE_QUEUE];
    uint entries_of_grid = ENTRIES_PER_TILE * grid.counts.x * grid.counts.y;
    uint end = range.first_entry + min(grid.first_entry + entries_of_grid, range.capacity);
    uint entry = range.first_entry + grid.first_entry + ENTRIES_PER_TILE * first_tile;
    ivec2 tile = cell_in_rows(first_tile, grid.counts.x);
    ivec2 tile_step = cell_in_rows(stride, grid.counts.x);
    for (; entry + ENTRIES_PER_TILE <= end; entry += ENTRIES_PER_TILE * stride) {
        queue_entries[entry] = grid.triangle;
        queue_entries[entry + 1] = uvec2(grid.first_pixel + tile * tile_size);
        tile += tile_step;
        if (tile.x >= grid.counts.x) tile += ivec2(-grid.counts.x, 1);
    }
}

// The grid of one thread of the subgroup.
TileGrid broadcast_grid(TileGrid grid, uint thread) {
    return TileGrid(subgroupShuffle(grid.triangle, thread), subgroupShuffle(grid.first_pixel, thread),
                    subgroupShuffle(grid.counts, thread), subgroupShuffle(grid.first_entry, thread));
}

// Every thread calls this, with no tiles if it has none, so that all can help with a huge triangle.
void enqueue_tiles(uvec2 triangle, ivec2 first_pixel, ivec2 counts, ivec2 tile_size) {
    const int MAX_TILES_ALONE = 16;
    const uint ENTRIES_PER_GROUP = ENTRIES_PER_TILE * USUAL_GROUP_SIZE / THREADS_PER_TILE;
    int count = this_round.reuses_queues != 0 ? 0 : counts.x * counts.y;
    uint entries = ENTRIES_PER_TILE * count;
    // Threads that draw different clusters do not all come here equally often.
    bool are_together = clusters_per_group(CLUSTER_KIND) == 1;
    uint first_entry = are_together ? reserve_together(TILE_QUEUE, entries, ENTRIES_PER_GROUP)
                     : count > 0 ? reserve(TILE_QUEUE, entries, ENTRIES_PER_GROUP) : 0;
    TileGrid grid = TileGrid(triangle, first_pixel, counts, first_entry);

    bool needs_help = !IS_SOFTWARE && count > MAX_TILES_ALONE;
    if (!needs_help && count > 0) write_tiles(grid, tile_size, 0, 1);
    // Whichever threads happen to run together help each other, so this holds even if they never meet again.
    while (!IS_SOFTWARE && subgroupAny(needs_help)) {
        uint helped = subgroupBallotFindLSB(subgroupBallot(needs_help));
        uvec4 helpers = subgroupBallot(true);
        int rank = int(subgroupBallotExclusiveBitCount(helpers));
        write_tiles(broadcast_grid(grid, helped), tile_size, rank, int(subgroupBallotBitCount(helpers)));
        needs_help = needs_help && gl_SubgroupInvocationID != helped;
    }
}

#endif
