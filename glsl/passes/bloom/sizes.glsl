// Bloom works on two small images: a fine one, and a coarse one that is made from that.
#ifndef BLOOM_SIZES_GLSL
#define BLOOM_SIZES_GLSL

// shared with Rust
// The picture is this many times as wide as the fine image, and that as the coarse one.
const int BLOOM_SHRINKING = 4;
// end of shared

#endif
