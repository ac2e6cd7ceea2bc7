// Exports a chunk's blanket: its sheets as nodes, and its patches as triangles. A thread takes a column.
#version 460
#include "common/workgroup.glsl"
#include "passes/export_snow/triangle_list.glsl"
#include "snow/blanket/triangles.glsl"

layout(set = PASS_SET) writeonly restrict buffer ExportedNodes { ExportedNode exported_nodes[]; };

ivec2 column_in_chunk(BlanketTileRow tile, Node node) {
    return (tile.index - chunk.first_tile) * BLANKET_CELLS + node.xy - BLANKET_MARGIN;
}

ExportedVertex exported(BlanketTileRow tile, BlanketVertex vertex) {
    uvec2 column = uvec2(column_in_chunk(tile, vertex.node));
    uint key = column.x | column.y << KEY_Z_SHIFT | vertex.node.z << KEY_LAYER_SHIFT | vertex.part << KEY_PART_SHIFT;
    return ExportedVertex(vertex.position, key, vertex.foot, pack_direction(vertex.normal));
}

void export_node(BlanketTileRow tile, Corner corner) {
    Sheet sheet = find_sheet(tile.slot, corner);
    uint layers = sheet.along_x.node.z | sheet.along_z.node.z << EXPORTED_LAYER_BITS
                | sheet.across.node.z << 2 * EXPORTED_LAYER_BITS;
    bool is_full = sheet.is_whole && sheet.has_body && is_within_cells(corner.node.xy, 0);
    SurfaceNode surface = corner.surface;
    ivec2 column = column_in_chunk(tile, corner.node);
    exported_nodes[(corner.node.z * chunk.node_counts.y + column.y) * chunk.node_counts.x + column.x] = ExportedNode(
        surface.top, surface.top - surface.lift, pack_direction(normal_of_slope(surface.slope)),
        is_full ? EXPORTED_CELL_IS_FULL | layers : 0);
}

void export_patch(BlanketTileRow tile, Corner corner, uint direction) {
    // A coarse rim strays from the arc by about this share of the snow's thickness.
    const float COARSE_RIM_ERROR = 0.06;
    uint form = COARSE_RIM_ERROR * snow.depth > chunk.detail ? FINE_PATCH : COARSE_PATCH;
    for (uint i = 0; i < triangle_count_of(form); i++) {
        BlanketTriangle triangle = patch_triangle(frame.camera, tile, corner, direction, form, i);
        if (!triangle.has_body) return;
        if (!triangle.exists) continue;
        export_triangle(exported(tile, triangle.vertices[0]), exported(tile, triangle.vertices[1]),
                        exported(tile, triangle.vertices[2]));
    }
}

void main() {
    BlanketTileRow tile = load_blanket_tile(gl_WorkGroupID.z);
    Node node = Node(thread_pixel(), 0);
    ivec2 in_cells = node.xy - BLANKET_MARGIN;
    if (any(greaterThan(uvec2(in_cells), uvec2(BLANKET_CELLS)))) return;
    // A tile's last nodes are the first of the next, if there is one.
    bvec2 is_shared = equal(in_cells, ivec2(BLANKET_CELLS));
    bvec2 is_last = equal(column_in_chunk(tile, node), chunk.node_counts - 1);
    bool is_own = (!is_shared.x || is_last.x) && (!is_shared.y || is_last.y);

    uint layer_count = load_surface(tile.slot, node).traits.layer_count;
    for (; node.z < layer_count; node.z++) {
        Corner corner = corner_at(tile.slot, node);
        if (is_own) export_node(tile, corner);
        for (uint borders = unlinked_directions(corner.surface.traits); borders != 0; borders &= borders - 1) {
            uint direction = findLSB(borders) / 2;
            if (is_within_cells(cell_of_patch(node, direction), 0)) export_patch(tile, corner, direction);
        }
    }
}
