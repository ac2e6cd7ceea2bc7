// Writes the hardware rasteriser's fragments exactly as the compute rasteriser writes its own.
#version 460
#define WRITES_WORDS
#define QUEUE_ACCESS readonly
#include "passes/raster/fragment.glsl"
#include "passes/raster/hardware_inputs.glsl"

void main() {
    WorkItem item = unpack_work(work_and_triangle.x);
    uint number = work_and_triangle.y;
    View view = view_at(item.view);
    float depth = fragment_depth(view);
    Primitive primitive;
    if (CLUSTER_KIND == CLUSTER_SEE_THROUGH) primitive = fetch_primitive(view, load_owner(view, item.slot), number);
    primitive.is_cut_out = false;
    primitive.decal_offset = decal_offset(view, decal_layer, plane);
    write_fragment(view, primitive, primitive_id(item.slot, number), ivec2(gl_FragCoord.xy), depth);
}
