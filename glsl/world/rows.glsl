// The rows of the world's tables. Each is a whole number of quads: four words, which one fetch reads.
#ifndef ROWS_GLSL
#define ROWS_GLSL

// shared with Rust
const uint NONE = 0xFFFFFFFFu;

const uint CELL_INSTANCES = 64;

// A run of CELL_INSTANCES slots, whose instances are near neighbours.
struct CellRow {
    vec3 low;
    float max_instance_size; // huge if one of them has no impostor
    vec3 high;
    uint instance_count;
};

const uint INSTANCE_DECAL_SHIFT = 28;
const uint INSTANCE_PRESSES_SNOW = 1u << 27;
// This also masks the shape's index.
const uint NO_SHAPE = INSTANCE_PRESSES_SNOW - 1;
// Eight numbers of an instance's basis each give up this many of their lowest bits, to hold the ninth.
const uint BASIS_SPARE_BITS = 4;

struct InstanceRow {
    vec3 position;
    uint shape_and_decal_layer;
    uvec4 basis_start;
    uvec4 basis_end;
};

// Seen from above, its front faces hide all its back faces.
const uint SHAPE_HIDES_BACK_FACES = 1;
const uint SHAPE_HAS_BLENDING = 2;
// The rest of a shape's flags say how its mesh is packed (mesh.glsl).
const uint MESH_HAS_PAIRS = 4;
const uint MESH_VERTEX_TRIPLES_SHIFT = 8;
const uint MESH_INDEX_BITS_SHIFT = 16;
// Each corner of a triangle holds up to so many bits of the number of its flags.
const uint MAX_FLAG_BITS_OF_CORNER = 8;

// A piece of a mesh, with the snow cap for one orientation.
struct ShapeRow {
    vec3 center;
    uint first_impostor_texel; // in the table of words, or NONE
    vec3 half_size;
    float lod_radius; // holds all of its clusters' spheres
    uint first_triangle; // these three count triples of the geometry table
    uint first_vertex;
    uint first_flags;
    uint flags;
    uint first_level; // these count its quads; the clusters follow the levels
    uint level_count;
    uint first_cap_cluster;
    uint cap_cluster_count;
    uint first_cap_face;
    uint first_impostor_triangle;
    uint tree_root; // in the table of nodes, or NONE
    uint first_weld; // in the table of words (snow/slope.glsl)
};

// The clusters of one level of detail, and the errors between which any of them is drawn.
struct LevelRow {
    uint first_cluster; // within its shape
    uint cluster_count;
    float min_error;
    float max_parent_error;
};

// A child with this bit is a leaf: the slot of an instance, or the number of a triangle above so many bits for how many
// more follow it. Any other is the count of rows from its parent on, or 0 if it is missing.
const uint TREE_LEAF = 1u << 31;
const uint LEAF_COUNT_BITS = 3;

// A node of a bounding volume hierarchy. Its four children's boxes have a byte for each side: a share of its own.
struct NodeRow {
    vec3 corner;
    uint low_x;
    vec3 size;
    uint low_y;
    uint low_z;
    uint high_x;
    uint high_y;
    uint high_z;
    uvec4 children;
};

const uint CLUSTER_TRIANGLES = 64;

// What a cluster's fragments must do before they are written. Each kind has its own queues and pipelines.
const uint CLUSTER_SOLID = 0;
const uint CLUSTER_SEE_THROUGH = 1;
const uint CLUSTER_SNOW_CAP = 2;
// These are not in the table, but made from the blanket's blocks.
const uint CLUSTER_SHEETS = 3;
const uint CLUSTER_PATCHES = 4;
const uint CLUSTER_KINDS = 5;

// A run is the number of its first triangle, above so many bits for how many more follow it.
const uint RUN_COUNT_BITS = 6;
// In a cluster's row, its kind stands above its run.
const uint CLUSTER_KIND_SHIFT = 30;
// Between the two stands this flag.
const uint CLUSTER_HAS_DECALS = 1u << 29;

struct ClusterRow {
    vec3 center;
    uint kind_and_run;
    vec3 half_size;
    uint errors; // the upper halves of two floats: its own above its parents'
    vec4 sphere;
    vec4 parent_sphere;
};

const uint TRIANGLE_MATERIAL_MASK = (1 << 24) - 1;
const uint TRIANGLE_FLAT = 1 << 24;
const uint TRIANGLE_DOUBLE_SIDED = 1 << 25;
const uint TRIANGLE_HAS_UV1 = 1 << 26;
const uint TRIANGLE_HAS_TANGENTS = 1 << 27;
const uint TRIANGLE_SEE_THROUGH = 1 << 28;
const uint TRIANGLE_BACKDROP = 1 << 29;
const uint TRIANGLE_DECAL_SHIFT = 30;

// A face of a snow cap lies on one triangle of the mesh. It stands for its top, and the rims along its borders.
// These are numbered in the lowest bits, below the face's own number.
const uint CAP_PART_BITS = 5;
const uint PLAIN_RIM_TRIANGLES = 2;
const uint ROUND_RIM_TRIANGLES = 6;

// A corner has, from its lowest bit: the mean normal there, the direction in which the rim faces, how far it bulges,
const uint CAP_NORMAL_BITS = 7; // for each of two numbers
const uint CAP_OUTWARD_BITS = 6;
const uint CAP_BULGE_SHIFT = 2 * CAP_NORMAL_BITS + 2 * CAP_OUTWARD_BITS;
const float CAP_BULGE_STEP = 0.125; // 0 is none, and 1 that of a straight edge
// whether the snow thins out to nothing there, and whether the edge opposite is a border.
const uint CAP_FEATHERED = 1u << 28;
const uint CAP_FACES_BORDER = 1u << 29;
// These two hold for the whole face. It is flipped if it lies on the back of its triangle.
const uint CAP_ROUND = 1u << 30;
const uint CAP_FLIPPED = 1u << 31;

// The width of its patch is a power of two, in such steps around 1.
const uint CAP_WIDTH_BITS = 10;
const float CAP_WIDTH_STEPS = 32.0;

struct CapFaceRow {
    uvec3 corners;
    uint source_and_width; // the number of the triangle beneath, above the width
};

struct CapClusterRow {
    vec3 center;
    uint faces; // a run of them, above CAP_PART_BITS for the most triangles that one has
    vec3 half_size;
    float width; // of its widest patch
};

const uint MATERIAL_MASKED = 1;
const uint MATERIAL_BLENDED = 2;
const uint MATERIAL_UNLIT = 4;
const uint MATERIAL_OWN_SNOW_COLOR = 8;
const uint MATERIAL_OWN_SNOW_CONTROL = 16;
const uint MATERIAL_OWN_SELF_SHADOW = 32;
const uint MATERIAL_NIGHT_ONLY = 64;

const uint BUILDING_SHADER = 0;
const uint GROUND_SHADER = 1;
const uint FOLIAGE_SHADER = 2;
const uint FIRST_USER_SHADER = 3;

struct MaterialRow {
    vec4 base_color;
    float snow;
    float alpha_cutoff;
    uint flags;
    uint shader;
    vec3 emissive;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float self_shadow;
    vec3 snow_color;
    vec4 snow_control;
};

const uint COLOR_MAP = 0;
const uint METALLIC_ROUGHNESS_MAP = 1;
const uint NORMAL_MAP = 2;
const uint OCCLUSION_MAP = 3;
const uint EMISSIVE_MAP = 4;
const uint SNOW_NOISE_MAP = 5;
const uint SNOW_COLOR_MAP = 6;
const uint MAPS_PER_MATERIAL = 7;

// How a material reads one texture.
struct TextureMapRow {
    vec4 uv_basis;
    vec2 uv_offset;
    uint uv_set;
    uint first_word; // where the texture's tiles are listed, or NONE without a texture
    vec2 size;
    uint sampler_bits;
};
// end of shared

#endif
