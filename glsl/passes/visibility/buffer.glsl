// The visibility buffer: a word for the nearest opaque triangle in each pixel.
#ifndef VISIBILITY_BUFFER_GLSL
#define VISIBILITY_BUFFER_GLSL

#include "passes/visibility/word.glsl"

// Shaders that write it define this as nothing.
#ifndef VISIBILITY_ACCESS
#define VISIBILITY_ACCESS readonly
#endif
layout(set = PASS_SET) VISIBILITY_ACCESS restrict buffer Visibility { StoredWord visibility[]; };
// The same, two words a texel, which lavapipe reads much faster.
layout(set = PASS_SET) uniform usamplerBuffer visibility_texels;

Word load_visibility(ivec2 pixel, uint layer) {
    uint index = pixel_index(pixel, layer);
    if (IS_SOFTWARE) {
        uvec4 pair = texelFetch(visibility_texels, int(index / 2));
        return (index & 1u) == 0 ? pair.xy : pair.zw;
    }
    return LOAD_WORD(visibility[index]);
}

float load_depth(ivec2 pixel) { return unpack_depth(load_visibility(pixel, OPAQUE_LAYER)); }

#endif
