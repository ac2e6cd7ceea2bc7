// Rasterises large triangles. A few threads take one tile of one triangle.
#version 460
#define WRITES_WORDS
#include "common/workgroup.glsl"
#include "passes/depth_maps/pages.glsl"
#include "passes/raster/fragment.glsl"
#include "passes/raster/edges.glsl"

// A triangle that is seen edge-on would divide by zero.
float away_from_zero(float value) {
    const float TINY = 1e-20;
    return abs(value) < TINY ? TINY : value;
}

// Depth is x * i + y * j + z for the pixel origin + (i, j). It comes from the triangle's plane, which
// is precise even if the vertices are kilometres away or behind the eye.
vec3 depth_plane(View view, mat3 corners, ivec2 origin) {
    vec3 normal = normalize_or(area_normal(corners), view.forward);
    Ray ray = pixel_ray(view, origin);
    vec2 steps = vec2(dot(normal, view.right), dot(normal, view.down));
    float offset = away_from_zero(dot(normal, corners[0] - ray.origin));
    float facing = away_from_zero(dot(normal, ray.direction));
    if (IS_ORTHOGRAPHIC) return vec3(-steps, offset) * (view.depth_per_metre / facing) + vec3(0, 0, view.depth_at_eye);
    return vec3(steps, facing) * (view.depth_at_eye / offset);
}

// The lowest and highest depth. Snapping can cover a pixel just off the triangle, where an edge-on plane is anywhere.
vec2 depth_range(ScreenTriangle screen) {
    const vec2 ANY_DEPTH = vec2(0, 2);
    vec3 depths = vec3(screen.a.depth, screen.b.depth, screen.c.depth);
    bool is_ahead = min_component(vec3(screen.a.clip.w, screen.b.clip.w, screen.c.clip.w)) > 0.0;
    return is_ahead ? vec2(min_component(depths), max_component(depths)) : ANY_DEPTH;
}

// The first and last column of a row that may be inside. Floats narrow it down; the integers then decide.
ivec2 row_span(ivec3 row_start, ivec3 per_x, vec3 columns_per_unit, int last_column) {
    const float ROUNDING = 0.01;
    vec3 crossings = vec3(row_start) * columns_per_unit;
    float left = max_component(mix(vec3(0), crossings, greaterThan(per_x, ivec3(0))));
    float right = min_component(mix(vec3(last_column), crossings + ROUNDING, lessThan(per_x, ivec3(0))));
    int first = int(clamp(left + (1.0 - ROUNDING), 0.0, float(TILE_SIZE.x)));
    return ivec2(first, min(int(max(right, -1.0)), last_column));
}

// A tile's threads form a block of its own proportions. This is the logarithm of that block's width.
int block_width_bits(ivec2 last) {
    const int ALL_IN_ONE_ROW = 3;
    const int WIDE_TILE = 48;
    return last.x >= WIDE_TILE ? ALL_IN_ONE_ROW : clamp(findMSB(last.x / (last.y + 1)) + 1, 0, ALL_IN_ONE_ROW);
}

void main() {
    const uint QUEUE = FIRST_TILE_QUEUE + CLUSTER_KIND;
    uint first_entry = thread_index() / THREADS_PER_TILE * ENTRIES_PER_TILE;
    if (first_entry + ENTRIES_PER_TILE > queue_length(QUEUE)) return;
    uvec2 entry = queue_entry(QUEUE, first_entry);
    ivec2 origin = ivec2(queue_entry(QUEUE, first_entry + 1));
    WorkItem item = unpack_work(entry.x);
    View view = view_at(item.view);
    if (TARGET == TARGET_SUN_MAP && !is_read_by_pixels(view, origin, origin + TILE_SIZE - 1)) return;
    Primitive primitive = fetch_primitive(view, load_owner(view, item.slot), entry.y);
    ScreenTriangle screen = project_primitive(view, primitive);

    ivec3 bc = tile_edge(screen.b, screen.c, screen.winding, origin);
    ivec3 ca = tile_edge(screen.c, screen.a, screen.winding, origin);
    ivec3 ab = tile_edge(screen.a, screen.b, screen.winding, origin);
    ivec3 per_x = ivec3(bc.x, ca.x, ab.x);
    ivec3 per_y = ivec3(bc.y, ca.y, ab.y);
    ivec3 at_origin = ivec3(bc.z, ca.z, ab.z);
    ivec2 last = min(screen.last - origin, TILE_SIZE - 1);
    ivec3 highest_in_tile = at_origin + max(per_x, 0) * last.x + max(per_y, 0) * last.y;
    if (screen.winding == 0 || !is_inside(highest_in_tile)) return;

    Word id = primitive_id(item.slot, entry.y);
    vec3 plane = depth_plane(view, primitive.corners, origin);
    vec2 depths = depth_range(screen);
    vec3 columns_per_unit = -1.0 / vec3(per_x);

    int thread = int(THREAD_IN_GROUP % THREADS_PER_TILE);
    int width_bits = block_width_bits(last);
    int block_width = 1 << width_bits;
    for (int y = thread >> width_bits; y <= last.y; y += int(THREADS_PER_TILE) >> width_bits) {
        ivec3 row_start = at_origin + per_y * y;
        ivec2 span = row_span(row_start, per_x, columns_per_unit, last.x);
        for (int x = span.x + (thread & block_width - 1); x <= span.y; x += block_width) {
            float depth = clamp(dot(plane, vec3(x, y, 1)), depths.x, depths.y);
            if (is_inside(row_start + per_x * x)) write_fragment(view, primitive, id, origin + ivec2(x, y), depth);
        }
    }
}
