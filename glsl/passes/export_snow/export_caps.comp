// Exports the caps of a chunk that stand out of the blanket. A workgroup takes a cluster.
#version 460
#include "common/workgroup.glsl"
#include "passes/export_snow/triangle_list.glsl"
#include "passes/raster/primitive.glsl"

// Whether the blanket lies over the snow at a vertex.
bool is_under_blanket(CapVertex vertex) {
    BlanketTileRow tile;
    if (!find_tile_at(vertex.foot, tile)) return false;
    ivec2 cell = ivec2(place_in_tile(tile, vertex.foot));
    bool is_under = true;
    for (int i = 0; i < 4; i++) {
        Floor found = floor_under(tile.slot, cell + square_corner(i), vertex.foot.y, snow.depth, OWN_FLOOR);
        float top = load_surface(tile.slot, found.node).top;
        is_under = is_under && found.is_found && top > vertex.foot.y + vertex.height;
    }
    return is_under;
}

ExportedVertex exported(CapVertex vertex) {
    return ExportedVertex(vertex.position, NO_KEY, vertex.foot, pack_direction(vertex.normal));
}

void export_cap_triangle(Owner owner, uint number) {
    CapTriangle cap = fetch_cap_triangle(frame.camera, owner.instance, owner.shape, number, true);
    vec3 heights = vec3(cap.vertices[0].height, cap.vertices[1].height, cap.vertices[2].height);
    vec2 middle = (cap.vertices[0].foot + cap.vertices[1].foot + cap.vertices[2].foot).xz / 3.0;
    bool is_in_chunk = all(greaterThanEqual(middle, vec2(0))) && all(lessThan(middle, chunk.size));
    if (!is_in_chunk || max_component(heights) < chunk.detail / 2.0) return;
    bool is_hidden = true;
    for (int i = 0; i < 3; i++) is_hidden = is_hidden && is_under_blanket(cap.vertices[i]);
    if (is_hidden) return;
    bool is_turned = is_mirrored(owner.instance);
    export_triangle(exported(cap.vertices[0]), exported(is_turned ? cap.vertices[2] : cap.vertices[1]),
                    exported(is_turned ? cap.vertices[1] : cap.vertices[2]));
}

void main() {
    const uint QUEUE = FIRST_CLUSTER_QUEUE + CLUSTER_SNOW_CAP;
    if (group_index() >= queue_length(QUEUE)) return;
    uvec2 entry = queue_entry(QUEUE, group_index());
    Owner owner = load_owner(frame.camera, unpack_work(entry.x).slot);
    for (uint i = THREAD_IN_GROUP; i < cluster_triangle_count(entry.y); i += GROUP_SIZE) {
        export_cap_triangle(owner, cluster_triangle_number(owner, entry.y, i));
    }
}
