// Sets a buffer of visibility words to zero.
#version 460
#include "passes/visibility/word.glsl"

// shared with Rust
const uint CLEAR_THREADS = 64;
const uint CLEAR_WORDS_PER_THREAD = 8;

layout(push_constant) uniform ClearConstants {
    uint word_count;
} clear;
// end of shared

layout(local_size_x = CLEAR_THREADS) in;
layout(set = PASS_SET) writeonly restrict buffer Words { Word words[]; };

void main() {
    uint group = gl_WorkGroupID.y * GROUPS_IN_ROW + gl_WorkGroupID.x;
    uint first = group * CLEAR_THREADS * CLEAR_WORDS_PER_THREAD + gl_LocalInvocationID.x;
    // Neighbouring threads write neighbouring words, which a GPU joins into one transfer.
    for (uint i = 0; i < CLEAR_WORDS_PER_THREAD; i++) {
        uint index = first + i * CLEAR_THREADS;
        if (index < clear.word_count) words[index] = NO_WORD;
    }
}
