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
const uint LEVEL_TABLE = 4;
const uint CLUSTER_TABLE = 5;
const uint TRIANGLE_TABLE = 6;
const uint VERTEX_TABLE = 7;
const uint CAP_VERTEX_TABLE = 8;
const uint WORD_TABLE = 9;
const uint MATERIAL_TABLE = 10;
const uint TEXTURE_MAP_TABLE = 11;
const uint NODE_TABLE = 12;
const uint TABLE_COUNT = 13;
// and as a texel buffer this much higher.
const uint FIRST_TEXEL_BINDING = TABLE_COUNT;
const uint FIRST_BANK_BINDING = 2 * TABLE_COUNT;
// end of shared

#define DECLARE_TABLE(name, number) DECLARE_QUADS(name, layout(set = WORLD_SET, binding = number), \
                                                  layout(set = WORLD_SET, binding = FIRST_TEXEL_BINDING + number))

DECLARE_TABLE(cell, CELL_TABLE)
DECLARE_TABLE(instance, INSTANCE_TABLE)
DECLARE_TABLE(instance_index, INSTANCE_INDEX_TABLE)
DECLARE_TABLE(shape, SHAPE_TABLE)
DECLARE_TABLE(level, LEVEL_TABLE)
DECLARE_TABLE(cluster, CLUSTER_TABLE)
DECLARE_TABLE(triangle, TRIANGLE_TABLE)
DECLARE_TABLE(vertex, VERTEX_TABLE)
DECLARE_TABLE(cap_vertex, CAP_VERTEX_TABLE)
DECLARE_TABLE(word, WORD_TABLE)
DECLARE_TABLE(material, MATERIAL_TABLE)
DECLARE_TABLE(texture_map, TEXTURE_MAP_TABLE)
DECLARE_TABLE(node, NODE_TABLE)

// build.rs writes the READ_ macros, which fetch a row's quads and take its fields out of them.
CellRow load_cell(uint index) { READ_CellRow(cell_quad, index) }
InstanceRow load_instance_row(uint index) { READ_InstanceRow(instance_quad, index) }
ShapeRow load_shape(uint index) { READ_ShapeRow(shape_quad, index) }
LevelRow load_level(uint index) { READ_LevelRow(level_quad, index) }
ClusterRow load_cluster(uint index) { READ_ClusterRow(cluster_quad, index) }
TriangleRow load_triangle(uint index) { READ_TriangleRow(triangle_quad, index) }
CapTriangleRow load_cap_triangle(uint index) { READ_CapTriangleRow(triangle_quad, index) }
VertexRow load_vertex(uint index) { READ_VertexRow(vertex_quad, index) }
CapVertexRow load_cap_vertex(uint index) { READ_CapVertexRow(cap_vertex_quad, index) }
MaterialRow load_material(uint index) { READ_MaterialRow(material_quad, index) }
TextureMapRow load_texture_map(uint index) { READ_TextureMapRow(texture_map_quad, index) }
NodeRow load_node(uint index) { READ_NodeRow(node_quad, index) }

uint load_word(uint index) { return word_in_quad(word_quad(index / 4), index); }

// The index in the scene of the instance in this slot.
uint load_instance_index(uint slot) { return word_in_quad(instance_index_quad(slot / 4), slot); }

#endif
