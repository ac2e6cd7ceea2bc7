// The visibility buffer: a word for the nearest opaque triangle in each pixel.
#ifndef VISIBILITY_BUFFER_GLSL
#define VISIBILITY_BUFFER_GLSL

#include "passes/visibility/word.glsl"

// shared with Rust
const uint OPAQUE_LAYER = 0;
// Natural snow has a second layer, for the nearest triangle of the blanket or a cap.
const uint SNOW_LAYER = 1;
// end of shared

// Shaders that write it define this as nothing.
#ifndef VISIBILITY_ACCESS
#define VISIBILITY_ACCESS readonly
#endif
layout(set = PASS_SET) VISIBILITY_ACCESS restrict buffer Visibility { uint64_t visibility[]; };
// The same, two words a texel, which lavapipe reads much faster.
layout(set = PASS_SET) uniform usamplerBuffer visibility_texels;

uint64_t load_visibility(ivec2 pixel, uint layer) {
    uint index = pixel_index(pixel, layer);
    if (IS_SOFTWARE) {
        uvec4 pair = texelFetch(visibility_texels, int(index / 2));
        return packUint2x32((index & 1u) == 0 ? pair.xy : pair.zw);
    }
    return visibility[index];
}

float load_depth(ivec2 pixel) { return unpack_depth(load_visibility(pixel, OPAQUE_LAYER)); }

#endif
