// Buffers of quads: four words, which one fetch reads.
#ifndef QUADS_GLSL
#define QUADS_GLSL

#include "common/specialization.glsl"

// Defines name_quad(index). GPUs read storage buffers fastest. lavapipe reads those a thread at a time, but texels
// eight at once. So the buffer is declared as both, with these layouts, and each device binds one of them.
#define DECLARE_QUADS(name, storage_layout, texel_layout) \
    storage_layout readonly restrict buffer name##_block { uvec4 name##_quads[]; }; \
    texel_layout uniform usamplerBuffer name##_texels; \
    uvec4 name##_quad(uint index) { \
        if (IS_SOFTWARE) return texelFetch(name##_texels, int(index)); \
        return name##_quads[index]; \
    }

#define DECLARE_PASS_QUADS(name) DECLARE_QUADS(name, layout(set = PASS_SET), layout(set = PASS_SET))

// Indexing the vector would put it in memory on some drivers.
uint word_in_quad(uvec4 quad, uint index) {
    uvec2 pair = mix(quad.xy, quad.zw, bvec2(index & 2u));
    return mix(pair.x, pair.y, bool(index & 1u));
}

#endif
