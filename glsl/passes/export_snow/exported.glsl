// The snow as baking reads it back. Positions are in metres from the corner of a chunk, with the scene's own y.
#ifndef EXPORTED_SNOW_GLSL
#define EXPORTED_SNOW_GLSL

// shared with Rust
// A node's `cell` has this bit if snow fills the square from it toward +x and +z. Below it stand the layers of the
// square's other corners: from the lowest bits, those toward +x, toward +z, and toward both.
const uint EXPORTED_CELL_IS_FULL = 1 << 6;
const uint EXPORTED_LAYER_BITS = 2;

struct ExportedNode {
    float top;
    float support;
    uint normal;
    uint cell;
};

// Vertices with equal keys are one. A node's key is x | z << KEY_Z_SHIFT | layer << KEY_LAYER_SHIFT. The other
// vertices of the blanket have higher bits too. A cap's have the key NO_KEY, and are one where their positions are.
const uint KEY_Z_SHIFT = 10;
const uint KEY_LAYER_SHIFT = 20;
const uint KEY_PART_SHIFT = 22;
const uint NO_KEY = 0xFFFFFFFFu;

struct ExportedVertex {
    vec3 position;
    uint key;
    vec3 foot; // where it would be without any snow
    uint normal;
};
// end of shared

#endif
