// Rasterises clusters, a thread to a triangle. Larger triangles are queued, tile by tile, for raster_tiles.
#version 460
#include "queue_worker.glsl"
#include "fragment.glsl"
#include "edges.glsl"

// Costlier fragments are worth spreading over several threads sooner.
const int SMALL_TRIANGLE_PIXELS = KIND == KIND_SEE_THROUGH ? 12 : 24;

void draw_small(View view, Triangle triangle, ScreenTriangle it, uint64_t id, int pixels) {
    ivec2 origin = (it.first << SUBPIXEL_BITS) + HALF_PIXEL;
    ivec2 a = it.a.snapped - origin, b = it.b.snapped - origin, c = it.c.snapped - origin;
    ivec2 bc = edge_gradient(b, c) * it.winding, ca = edge_gradient(c, a) * it.winding, ab = edge_gradient(a, b) * it.winding;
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
void enqueue_tiles(ScreenTriangle it, uint work, uint number) {
    ivec2 tiles = (it.last - it.first) / TILE_SIZE + 1, origin = it.first;
    uint count = uint(tiles.x * tiles.y), first = reserve(TILE_QUEUE + KIND, 2 * count, 2 * LANES / TILE_LANES);
    uvec2 range = frame.queue_ranges[TILE_QUEUE + KIND].xy;
    if (first + 2 * count > range.y) count = (max(range.y, first) - first) / 2;
    for (uint at = range.x + first; count > 0; count--, at += 2) {
        queue_entries[at] = uvec2(work, number), queue_entries[at + 1] = uvec2(origin);
        origin = origin.x + TILE_SIZE.x > it.last.x ? ivec2(it.first.x, origin.y + TILE_SIZE.y) : origin + ivec2(TILE_SIZE.x, 0);
    }
}

void main() {
    if (group_index() >= queue_length(CLUSTER_QUEUE + KIND)) return;
    uvec2 entry = queue_entry(CLUSTER_QUEUE + KIND, group_index());
    View view = view_at(view_of(entry.x));
    Instance instance = load_instance(view, slot_of(entry.x));
    Shape shape = load_shape(instance.shape);
    Cluster cluster = load_cluster(entry.y);

    for (uint i = LANE; i < cluster.triangle_count; i += LANES) {
        uint number = cluster.first_triangle + i;
        Triangle triangle = fetch_triangle(instance, shape, number, KIND == KIND_SNOW_CAP);
        ScreenTriangle it = project_triangle(view, triangle);
        if (it.winding == 0) continue;

        // 32-bit edge functions hold only while all of the triangle is small, not just its visible part.
        ivec2 extent = abs(it.b.snapped - it.a.snapped) | abs(it.c.snapped - it.a.snapped), box = it.last - it.first + 1;
        if (it.is_snapped && (extent.x | extent.y) < 64 << SUBPIXEL_BITS && box.x * box.y <= SMALL_TRIANGLE_PIXELS) {
            draw_small(view, triangle, it, pack_id(slot_of(entry.x), number), box.x * box.y);
        } else {
            enqueue_tiles(it, entry.x, number);
        }
    }
}
