// A triangle as the rasterisers take it: of a mesh, of a snow cap, or of the blanket.
#ifndef PRIMITIVE_GLSL
#define PRIMITIVE_GLSL

#include "passes/raster/decal.glsl"
#include "passes/raster/round.glsl"
#include "passes/visibility/word.glsl"
#include "snow/blanket/triangles.glsl"
#include "snow/cap.glsl"
#include "world/cut_out.glsl"

const bool IS_BLANKET = CLUSTER_KIND == CLUSTER_SHEETS || CLUSTER_KIND == CLUSTER_PATCHES;
const bool IS_CAP = CLUSTER_KIND == CLUSTER_SNOW_CAP;
const bool IS_SNOW = IS_BLANKET || IS_CAP;
const uint LAYER_OF_KIND = IS_SNOW ? SNOW_LAYER : OPAQUE_LAYER;

// A face whose normal has less y than this counts as vertical.
const float MAX_UPRIGHT_NORMAL_Y = 0.005;

struct Primitive {
    mat3 corners;
    bool is_mirrored;
    bool is_two_sided;
    bool is_skipped;
    bool is_cut_out; // known only while the blanket is made
    uint decal_layer; // of coplanar faces, the one with the highest wins
    DecalOffset decal_offset;
    vec3 normal; // only for a mesh's triangle
    Triangle triangle; // likewise
};

// Its normal, and how far along that it lies.
vec4 plane_of(Primitive primitive) { return vec4(primitive.normal, dot(primitive.normal, primitive.corners[0])); }

// What a work item's triangles belong to: an instance, or a block of the blanket.
struct Owner {
    Instance instance;
    ShapeRow shape;
    BlanketTileRow tile;
    uint block;
    BlockSummary summary;
};

Owner load_owner(View view, uint slot) {
    Owner owner;
    if (IS_BLANKET) {
        owner.tile = load_blanket_tile(slot / BLANKET_TILE_BLOCKS);
        owner.block = slot % BLANKET_TILE_BLOCKS;
        owner.summary = load_summary(owner.tile.slot, owner.block);
    } else {
        owner.instance = load_instance(view, slot);
        owner.shape = load_shape(owner.instance.shape);
    }
    return owner;
}

Word primitive_id(uint slot, uint number) {
    return IS_BLANKET ? pack_blanket_id(slot, number) : pack_id(slot, number);
}

// `cluster` is the second word of an entry in a queue of clusters.
uint cluster_triangle_count(uint cluster) {
    if (IS_BLANKET) return triangle_count_of(unpack_run(cluster));
    return IS_CAP ? cap_triangle_count(cluster) : run_in(cluster).count;
}

uint cluster_triangle_number(Owner owner, uint cluster, uint index) {
    if (IS_BLANKET) return number_of(triangle_of_run(owner.summary, unpack_run(cluster), index));
    return IS_CAP ? cap_triangle_number(cluster, index) : run_in(cluster).first + index;
}

// Snow casts its shadow with the faces that are turned from the sun. They are few, and cannot shade themselves.
Primitive snow_primitive(mat3 corners, bool is_mirrored, bool is_drawn) {
    Primitive primitive;
    primitive.corners = corners;
    primitive.is_mirrored = is_mirrored != (TARGET == TARGET_SUN_MAP);
    primitive.is_two_sided = false;
    primitive.is_skipped = !is_drawn;
    primitive.is_cut_out = false;
    primitive.decal_layer = 0;
    primitive.decal_offset = DecalOffset(0.0, 0.0);
    primitive.normal = UP;
    return primitive;
}

// Snapping can turn a face that is seen edge-on into a sliver at any of its depths. This takes the farthest.
void push_back_if_edge_on(View view, inout Primitive primitive) {
    const float MAX_FACING = 5e-4;
    if (abs(dot(primitive.normal, view.forward)) > MAX_FACING) return;
    vec3 depths = view.forward * primitive.corners;
    primitive.corners += outerProduct(view.forward, max_component(depths) - depths);
}

Primitive mesh_primitive(View view, Instance instance, ShapeRow shape, uint number) {
    Primitive primitive;
    primitive.triangle = fetch_triangle(instance, shape, number);
    uint flags = primitive.triangle.flags;
    primitive.corners = primitive.triangle.corners;
    primitive.is_mirrored = is_mirrored(instance);
    primitive.is_cut_out = MAKES_BLANKET && CLUSTER_KIND == CLUSTER_SEE_THROUGH && is_cut_out(primitive.triangle);
    primitive.decal_layer = instance.decal_layer + (flags >> TRIANGLE_DECAL_SHIFT);
    primitive.normal = normalize_or(area_normal(primitive.corners), UP);
    primitive.decal_offset = decal_offset(view, primitive.decal_layer, plane_of(primitive));

    // A face keeps out light and snow from either side. Where that changes nothing, half the work is saved.
    bool hides_back_faces = (shape.flags & SHAPE_HIDES_BACK_FACES) != 0 && view.forward.y <= 0.0;
    primitive.is_two_sided = (flags & TRIANGLE_DOUBLE_SIDED) != 0 || (IS_DEPTH_MAP && !hides_back_faces);

    primitive.is_skipped = IS_DEPTH_MAP && is_backdrop(flags);
    if (TARGET == TARGET_SHELTER_MAP || (TARGET == TARGET_VISIBILITY && HAS_ORTHOGRAPHIC_CAMERA)) {
        push_back_if_edge_on(view, primitive);
    }
    // The blanket traces walls instead.
    if (TARGET == TARGET_BLANKET_LAYERS && abs(primitive.normal.y) < MAX_UPRIGHT_NORMAL_Y) primitive.is_skipped = true;
    if (TARGET == TARGET_BLENDED_LAYERS) {
        primitive.is_skipped = (load_material(material_of(primitive.triangle)).flags & MATERIAL_BLENDED) == 0;
    }
    return primitive;
}

Primitive cap_primitive(Owner owner, CapTriangle cap) {
    return snow_primitive(cap.corners, is_mirrored(owner.instance), cap.has_body);
}

Primitive fetch_primitive(View view, Owner owner, uint number) {
    if (IS_BLANKET) {
        BlanketTriangle triangle;
        if (CLUSTER_KIND == CLUSTER_SHEETS) triangle = fetch_sheet_triangle(view, owner.tile, owner.block, number);
        else triangle = fetch_patch_triangle(view, owner.tile, owner.block, number);
        return snow_primitive(drawn_corners(view, owner.tile, triangle), false, triangle.exists && triangle.has_body);
    }
    if (IS_CAP) return cap_primitive(owner, fetch_cap_triangle(view, owner.instance, owner.shape, number, true));
    return mesh_primitive(view, owner.instance, owner.shape, number);
}

#endif
