// Rasterises large triangles. Eight threads take one tile of one triangle.
#version 460
#include "queue_worker.glsl"
#include "fragment.glsl"
#include "edges.glsl"

// Depth is x * i + y * j + z for the pixel origin + (i, j). It comes from the triangle's plane, which
// is precise even if the vertices are kilometres away or behind the eye.
vec3 depth_plane(View view, mat3 corners, ivec2 origin) {
    vec3 normal = unit_or(area_normal(corners), view.forward);
    Ray ray = ray_through(view, vec2(origin) + 0.5);
    vec2 steps = vec2(dot(normal, view.right), dot(normal, view.down));
    float offset = dot(normal, corners[0] - ray.origin), facing = dot(normal, ray.direction);
    if (IS_ORTHOGRAPHIC) return vec3(-steps, offset) * (view.depth_per_metre / facing) + vec3(0, 0, view.depth_at_eye);
    return vec3(steps, facing) * (view.depth_at_eye / offset);
}

void main() {
    uint tile = (group_index() * LANES + LANE) / TILE_LANES;
    if (2 * tile + 1 >= queue_length(TILE_QUEUE + KIND)) return;
    uvec2 entry = queue_entry(TILE_QUEUE + KIND, 2 * tile);
    ivec2 origin = ivec2(queue_entry(TILE_QUEUE + KIND, 2 * tile + 1));
    View view = view_at(view_of(entry.x));
    Instance instance = load_instance(view, slot_of(entry.x));
    Triangle triangle = fetch_triangle(instance, load_shape(instance.shape), entry.y, KIND == KIND_SNOW_CAP);
    ScreenTriangle it = project_triangle(view, triangle);

    ivec3 bc = tile_edge(it.b, it.c, it.winding, origin), ca = tile_edge(it.c, it.a, it.winding, origin);
    ivec3 ab = tile_edge(it.a, it.b, it.winding, origin);
    ivec3 per_x = ivec3(bc.x, ca.x, ab.x), per_y = ivec3(bc.y, ca.y, ab.y), at_origin = ivec3(bc.z, ca.z, ab.z);
    ivec2 last = min(it.last - origin, TILE_SIZE - 1);
    ivec3 most = at_origin + max(per_x, 0) * last.x + max(per_y, 0) * last.y;
    if (it.winding == 0 || (most.x | most.y | most.z) < 0) return;

    uint64_t id = pack_id(slot_of(entry.x), entry.y);
    vec3 plane = depth_plane(view, triangle.corners, origin), depths = vec3(it.a.depth, it.b.depth, it.c.depth);
    // Snapping can cover a pixel just off the triangle, where an edge-on plane is anywhere.
    bool is_ahead = min(it.a.clip.w, min(it.b.clip.w, it.c.clip.w)) > 0.0;
    vec2 depth_range = is_ahead ? vec2(smallest_of(depths), largest_of(depths)) : vec2(0, 2);
    vec3 columns_per_step = -1.0 / vec3(per_x);

    // The threads form a block of the tile's own proportions, 2^across wide.
    int lane = int(LANE % TILE_LANES), across = last.x >= 48 ? 3 : clamp(findMSB(last.x / (last.y + 1)) + 1, 0, 3);
    for (int y = lane >> across; y <= last.y; y += int(TILE_LANES) >> across) {
        // Floats narrow the row down to the triangle; the integers then decide.
        ivec3 row = at_origin + per_y * y;
        vec3 crossings = vec3(row) * columns_per_step;
        float left = largest_of(mix(vec3(0), crossings, greaterThan(per_x, ivec3(0))));
        float right = smallest_of(mix(vec3(last.x), crossings + 0.01, lessThan(per_x, ivec3(0))));
        int last_x = min(int(max(right, -1.0)), last.x);
        int first_x = int(clamp(left + 0.99, 0.0, float(TILE_SIZE.x))) + (lane & (1 << across) - 1);
        for (int x = first_x; x <= last_x; x += 1 << across) {
            ivec3 edges = row + per_x * x;
            float depth = clamp(dot(plane, vec3(x, y, 1)), depth_range.x, depth_range.y);
            if ((edges.x | edges.y | edges.z) >= 0) write_fragment(view, triangle, id, origin + ivec2(x, y), depth);
        }
    }
}
