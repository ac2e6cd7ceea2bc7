// Rasterises clusters, a thread to a triangle. Larger triangles are queued, tile by tile, for raster_tiles.comp.
#version 460
#define WRITES_WORDS
#include "passes/raster/tile_writer.glsl"
#include "passes/raster/fragment.glsl"
#include "passes/raster/edges.glsl"
#include "passes/raster/cap_heights.glsl"

// Costlier fragments are worth spreading over several threads sooner.
const int MAX_SMALL_PIXELS = CLUSTER_KIND == CLUSTER_SEE_THROUGH || MAKES_BLANKET ? 12 : IS_SOFTWARE ? 36 : 64;
// 32-bit edge functions hold only while all of a triangle, not just its visible part, is this small.
const int MAX_SMALL_EXTENT = 64 << SUBPIXEL_BITS;

bool is_small(ScreenTriangle screen) {
    ivec2 extent = abs(screen.b.snapped - screen.a.snapped) | abs(screen.c.snapped - screen.a.snapped);
    ivec2 size = screen.last - screen.first + 1;
    return screen.is_snapped && (extent.x | extent.y) < MAX_SMALL_EXTENT && size.x * size.y <= MAX_SMALL_PIXELS;
}

// Walks the triangle's box. The three edge functions are the components of an ivec3, opposite a, b and c.
void draw_small(View view, Primitive primitive, ScreenTriangle screen, Word id) {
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

void main() {
    const uint QUEUE = FIRST_CLUSTER_QUEUE + CLUSTER_KIND;
    uint sharers = clusters_per_group(CLUSTER_KIND);
    uint threads = GROUP_SIZE / sharers;
    uint place = group_index() * sharers + (sharers > 1 ? THREAD_IN_GROUP / threads : 0);
    if (place >= queue_length(QUEUE)) return;
    uvec2 entry = queue_entry(QUEUE, place);
    WorkItem item = unpack_work(entry.x);
    View view = view_at(item.view);
    Owner owner = load_owner(view, item.slot);
    uint triangle_count = cluster_triangle_count(entry.y);
    if (IS_CAP) find_cap_heights(view, owner, entry.y);

    uint done = 0;
    do {
        // Spare threads fetch the last triangle and draw nothing, but stay to help with tiles.
        uint index = done + THREAD_IN_GROUP % threads;
        uint number = cluster_triangle_number(owner, entry.y, min(index, triangle_count - 1));
        Primitive primitive = IS_CAP ? lift_cap_primitive(owner, entry.y, number)
                                     : fetch_primitive(view, owner, number);
        ScreenTriangle screen = project_primitive(view, primitive);
        bool is_drawn = screen.winding != 0 && index < triangle_count;
        bool is_drawn_here = is_small(screen);

        ivec2 tile_counts = is_drawn && !is_drawn_here ? (screen.last - screen.first) / TILE_SIZE + 1 : ivec2(0);
        enqueue_tiles(uvec2(entry.x, number), screen.first, tile_counts, TILE_SIZE);
        if (is_drawn && is_drawn_here) draw_small(view, primitive, screen, primitive_id(item.slot, number));
        done += threads;
    } while (done < triangle_count);
}
