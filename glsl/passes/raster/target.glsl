// Writes an opaque fragment: into the camera's visibility buffer, or a layer of a depth map.
#ifndef TARGET_GLSL
#define TARGET_GLSL

#define VISIBILITY_ACCESS
#include "passes/visibility/buffer.glsl"
#include "passes/visibility/word_writer.glsl"

layout(set = PASS_SET, r32ui) uniform restrict uimage2DArray depth_map;

// A nearer high half takes away the low one that an earlier round has left.
void write_visibility(ivec2 pixel, uint layer, Word word) {
    uint index = pixel_index(pixel, layer);
    // Waiting for an atomic's answer takes much longer than sending it.
    bool may_hide_whole_words = layer == OPAQUE_LAYER && (this_round.phase == PHASE_LATE || DRAWS_INTO_ATTACHMENTS);
    if (!writes_high_halves() || !may_hide_whole_words) {
        ATOMIC_MAX_WORD(visibility[index], word);
        return;
    }
    uint high_before = ATOMIC_MAX_WORD(visibility[index], word).y;
    if (high_before != 0 && high_before < word.y) ATOMIC_CLEAR_LOW_HALF(visibility[index]);
}

// `layer` is one of the visibility buffer's.
void write_depth(View view, ivec2 pixel, float depth, Word id, uint layer) {
    if (!is_in_depth_range(depth)) return;
    if (IS_DEPTH_MAP) imageAtomicMax(depth_map, ivec3(pixel, view.layer), floatBitsToUint(depth));
    else write_visibility(pixel, layer, pack_fragment(depth, id, layer));
}

// Whether something nearer is there already. It only saves work, so a stale answer does no harm.
bool is_behind(View view, ivec2 pixel, float depth) {
    if (IS_SOFTWARE || TARGET == TARGET_SHELTER_MAP || MAKES_BLANKET) return false;
    if (IS_DEPTH_MAP) return imageLoad(depth_map, ivec3(pixel, view.layer)).x > floatBitsToUint(depth);
    return load_depth(pixel) > depth;
}

#endif
