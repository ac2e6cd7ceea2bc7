// Rasterises clusters, a thread to a triangle. Larger triangles are queued, tile by tile, for raster_tiles.comp.
#version 460
#define WRITES_WORDS
#include "passes/raster/tile_writer.glsl"
#include "passes/raster/shared_pixels.glsl"
#include "passes/raster/cap_heights.glsl"

// Costlier fragments are worth spreading over several threads sooner.
const bool HAS_COSTLY_FRAGMENTS = CLUSTER_KIND == CLUSTER_SEE_THROUGH || MAKES_BLANKET;
const int MAX_SMALL_PIXELS = HAS_COSTLY_FRAGMENTS ? 12 : IS_SOFTWARE ? 36 : 64;
// The list of shared pixels has no room for what a costly fragment needs, and sheets are all of one size.
const bool GAINS_BY_SHARING = !IS_SOFTWARE && !HAS_COSTLY_FRAGMENTS && CLUSTER_KIND != CLUSTER_SHEETS;

// Walks the triangle's box. One loop, not two, keeps the threads of a subgroup together.
void draw_alone(View view, Primitive primitive, SmallTriangle triangle, Word id) {
    ivec2 pixel = triangle.first;
    ivec3 edges = triangle.edges;
    ivec3 row_start = edges;
    int end = triangle.first.x + triangle.size.x;
    for (int i = 0; i < triangle.size.x * triangle.size.y; i++) {
        if (is_inside(edges)) write_fragment(view, primitive, id, pixel, depth_from_edges(triangle, edges));
        pixel.x++;
        edges += triangle.per_x << SUBPIXEL_BITS;
        if (pixel.x >= end) {
            pixel = ivec2(triangle.first.x, pixel.y + 1);
            row_start += triangle.per_y << SUBPIXEL_BITS;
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
    // The list is of one cluster.
    bool shares_pixels = GAINS_BY_SHARING && sharers == 1;
    if (shares_pixels) empty_list();
    uvec2 entry = queue_entry(QUEUE, place);
    WorkItem item = unpack_work(entry.x);
    View view = view_at(item.view);
    Owner owner = load_owner(view, item.slot);
    uint triangle_count = cluster_triangle_count(entry.y);
    if (IS_CAP) find_cap_heights(view, owner, entry.y);

    // A compiler that knows this keeps less in registers.
    bool loops_once = threads >= CLUSTER_TRIANGLES;
    uint done = 0;
    do {
        // Spare threads fetch the last triangle and draw nothing, but stay to help with tiles.
        uint index = done + THREAD_IN_GROUP % threads;
        uint number = cluster_triangle_number(owner, entry.y, min(index, triangle_count - 1));
        Primitive primitive = IS_CAP ? lift_cap_primitive(owner, entry.y, number)
                                     : fetch_primitive(view, owner, number);
        ScreenTriangle screen = project_primitive(view, primitive);
        bool is_drawn = screen.winding != 0 && index < triangle_count;
        bool is_drawn_here = is_small(screen, MAX_SMALL_PIXELS);

        ivec2 tile_counts = is_drawn && !is_drawn_here ? (screen.last - screen.first) / TILE_SIZE + 1 : ivec2(0);
        enqueue_tiles(uvec2(entry.x, number), screen.first, tile_counts, TILE_SIZE);
        bool is_listed = shares_pixels && is_worth_listing(is_drawn && is_drawn_here ? pixels_in_box(screen) : 0);
        if (is_drawn && is_drawn_here) {
            SmallTriangle triangle = set_up_small(screen);
            if (is_listed) list_triangle(triangle, primitive, number);
            else draw_alone(view, primitive, triangle, primitive_id(item.slot, number));
        }
        done += threads;
    } while (!loops_once && done < triangle_count);
    if (shares_pixels) draw_listed(view, item.slot);
}
