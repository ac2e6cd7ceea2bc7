// Descriptor set 1: the world's tables, and a load_ function for each kind of row.
#ifndef TABLES_GLSL
#define TABLES_GLSL

#include "common/quads.glsl"
#include "world/rows.glsl"
#include "generated/row_readers.glsl"

// shared with Rust
const uint WORLD_SET = 1;

// Each table is bound as a storage buffer under this number,
const uint CELL_TABLE = 0;
const uint INSTANCE_TABLE = 1;
const uint INSTANCE_INDEX_TABLE = 2;
const uint SHAPE_TABLE = 3;
const uint GEOMETRY_TABLE = 4;
const uint WORD_TABLE = 5;
const uint MATERIAL_TABLE = 6;
const uint TEXTURE_MAP_TABLE = 7;
const uint NODE_TABLE = 8;
const uint TABLE_COUNT = 9;
// and as a texel buffer this much higher.
const uint FIRST_TEXEL_BINDING = TABLE_COUNT;
// The geometry table is also read in triples: three words.
const uint TRIPLE_STORAGE_BINDING = 2 * TABLE_COUNT;
const uint TRIPLE_TEXEL_BINDING = TRIPLE_STORAGE_BINDING + 1;
const uint FIRST_BANK_BINDING = TRIPLE_TEXEL_BINDING + 1;
// end of shared

#define DECLARE_TABLE(name, number) DECLARE_QUADS(name, layout(set = WORLD_SET, binding = number), \
                                                  layout(set = WORLD_SET, binding = FIRST_TEXEL_BINDING + number))

DECLARE_TABLE(cell, CELL_TABLE)
DECLARE_TABLE(instance, INSTANCE_TABLE)
DECLARE_TABLE(instance_index, INSTANCE_INDEX_TABLE)
DECLARE_TABLE(shape, SHAPE_TABLE)
DECLARE_TABLE(geometry, GEOMETRY_TABLE)
DECLARE_TABLE(word, WORD_TABLE)
DECLARE_TABLE(material, MATERIAL_TABLE)
DECLARE_TABLE(texture_map, TEXTURE_MAP_TABLE)
DECLARE_TABLE(node, NODE_TABLE)

layout(set = WORLD_SET, binding = TRIPLE_STORAGE_BINDING) readonly restrict buffer Triples { uint triple_words[]; };
layout(set = WORLD_SET, binding = TRIPLE_TEXEL_BINDING) uniform usamplerBuffer triple_texels;

uvec3 geometry_triple(uint index) {
    if (IS_SOFTWARE) return texelFetch(triple_texels, int(index)).xyz;
    return uvec3(triple_words[3 * index], triple_words[3 * index + 1], triple_words[3 * index + 2]);
}

// build.rs writes the READ_ macros, which fetch a row's quads and take its fields out of them.
CellRow load_cell(uint index) { READ_CellRow(cell_quad, index) }
InstanceRow load_instance_row(uint index) { READ_InstanceRow(instance_quad, index) }
ShapeRow load_shape(uint index) { READ_ShapeRow(shape_quad, index) }
MaterialRow load_material(uint index) { READ_MaterialRow(material_quad, index) }
TextureMapRow load_texture_map(uint index) { READ_TextureMapRow(texture_map_quad, index) }
NodeRow load_node(uint index) { READ_NodeRow(node_quad, index) }

// These are found through their shape.
LevelRow load_level(ShapeRow shape, uint index) { READ_LevelRow_FROM(geometry_quad, shape.first_level, index) }

ClusterRow load_cluster(ShapeRow shape, uint index) {
    READ_ClusterRow_FROM(geometry_quad, shape.first_level + shape.level_count, index)
}

CapClusterRow load_cap_cluster(ShapeRow shape, uint index) {
    READ_CapClusterRow_FROM(geometry_quad, shape.first_cap_cluster, index)
}

CapFaceRow load_cap_face_row(ShapeRow shape, uint index) {
    READ_CapFaceRow_FROM(geometry_quad, shape.first_cap_face, index)
}

uint load_word(uint index) { return word_in_quad(word_quad(index / 4), index); }

// The index in the scene of the instance in this slot.
uint load_instance_index(uint slot) { return word_in_quad(instance_index_quad(slot / 4), slot); }

#endif
