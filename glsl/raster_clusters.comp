// Rasterises clusters, a thread to a triangle. Larger triangles are queued, tile by tile, for raster_tiles.
#version 460
#include "queue_worker.glsl"
#include "fragment.glsl"
#include "edges.glsl"

// Costlier fragments are worth spreading over several threads sooner.
const int SMALL_TRIANGLE_PIXELS = KIND == KIND_SEE_THROUGH ? 12 : IS_SOFTWARE ? 36 : 64;

void draw_small(View view, Triangle triangle, ScreenTriangle it, uint64_t id, int pixels) {
    ivec2 origin = (it.first << SUBPIXEL_BITS) + HALF_PIXEL;
    ivec2 a = it.a.snapped - origin, b = it.b.snapped - origin, c = it.c.snapped - origin;
    ivec2 bc = edge_gradient(b, c) * it.winding;
    ivec2 ca = edge_gradient(c, a) * it.winding;
    ivec2 ab = edge_gradient(a, b) * it.winding;
    ivec3 per_x = ivec3(bc.x, ca.x, ab.x), per_y = ivec3(bc.y, ca.y, ab.y);
    ivec3 row = -(per_x * ivec3(b.x, c.x, a.x) + per_y * ivec3(b.y, c.y, a.y));
    vec2 depth_steps = (vec2(it.b.depth, it.c.depth) - it.a.depth) / float(row.x + row.y + row.z);
    ivec3 bias = ivec3(tie_bias(bc), tie_bias(ca), tie_bias(ab)), edges = row;

    ivec2 pixel = it.first;
    for (int i = 0; i < pixels; i++) {
        ivec3 biased = edges + bias;
        if ((biased.x | biased.y | biased.z) >= 0) {
            write_fragment(view, triangle, id, pixel, it.a.depth + dot(vec2(edges.yz), depth_steps));
        }
        pixel.x++, edges += per_x << SUBPIXEL_BITS;
        if (pixel.x > it.last.x) pixel = ivec2(it.first.x, pixel.y + 1), row += per_y << SUBPIXEL_BITS, edges = row;
    }
}

// A tile takes two entries: the triangle, and the tile's first pixel.
void put_tiles(uvec2 triangle, ivec2 origin, ivec2 tiles, uint first_entry, int first_tile, int stride) {
    for (int tile = first_tile; tile < tiles.x * tiles.y; tile += stride) {
        int row = int((float(tile) + 0.5) / float(tiles.x));
        ivec2 first_pixel = origin + ivec2(tile - row * tiles.x, row) * TILE_SIZE;
        put(TILE_QUEUE + KIND, first_entry + 2 * tile, triangle);
        put(TILE_QUEUE + KIND, first_entry + 2 * tile + 1, uvec2(first_pixel));
    }
}

// Every thread calls this, with no tiles if it has none, so that all can help with the ground's thousand.
void enqueue_tiles(uvec2 triangle, ivec2 origin, ivec2 tiles) {
    int count = tiles.x * tiles.y;
    uint first = count > 0 ? reserve(TILE_QUEUE + KIND, 2 * count, 2 * LANES / TILE_LANES) : 0;
    bool needs_help = !IS_SOFTWARE && count > 16;
    if (!needs_help) put_tiles(triangle, origin, tiles, first, 0, 1);
    while (!IS_SOFTWARE && subgroupAny(needs_help)) {
        uint lane = subgroupBallotFindLSB(subgroupBallot(needs_help));
        uvec4 helpers = subgroupBallot(true);
        int rank = int(subgroupBallotExclusiveBitCount(helpers)), helper_count = int(subgroupBallotBitCount(helpers));
        put_tiles(subgroupBroadcast(triangle, lane), subgroupBroadcast(origin, lane), subgroupBroadcast(tiles, lane),
                  subgroupBroadcast(first, lane), rank, helper_count);
        needs_help = needs_help && gl_SubgroupInvocationID != lane;
    }
}

void main() {
    if (group_index() >= queue_length(CLUSTER_QUEUE + KIND)) return;
    uvec2 entry = queue_entry(CLUSTER_QUEUE + KIND, group_index());
    View view = view_at(view_of(entry.x));
    Instance instance = load_instance(view, slot_of(entry.x));
    Shape shape = load_shape(instance.shape);
    Cluster cluster = load_cluster(entry.y);

    for (uint done = 0; done < cluster.triangle_count; done += LANES) {
        uint number = cluster.first_triangle + min(done + LANE, cluster.triangle_count - 1);
        Triangle triangle = fetch_triangle(instance, shape, number, KIND == KIND_SNOW_CAP);
        ScreenTriangle it = project_triangle(view, triangle);
        bool is_drawn = it.winding != 0 && done + LANE < cluster.triangle_count;

        // 32-bit edge functions hold only while all of the triangle is small, not just its visible part.
        ivec2 extent = abs(it.b.snapped - it.a.snapped) | abs(it.c.snapped - it.a.snapped);
        bool fits_32_bits = it.is_snapped && (extent.x | extent.y) < 64 << SUBPIXEL_BITS;
        ivec2 box = it.last - it.first + 1;
        bool is_small = fits_32_bits && box.x * box.y <= SMALL_TRIANGLE_PIXELS;
        enqueue_tiles(uvec2(entry.x, number), it.first, is_drawn && !is_small ? (box - 1) / TILE_SIZE + 1 : ivec2(0));
        if (is_drawn && is_small) draw_small(view, triangle, it, pack_id(slot_of(entry.x), number), box.x * box.y);
    }
}
