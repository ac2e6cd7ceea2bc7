// The second word of an entry in the impostors' queue. Each entry is for one thread.
#ifndef IMPOSTOR_ENTRY_GLSL
#define IMPOSTOR_ENTRY_GLSL

// The thread draws every `stride`th pixel of the impostor's footprint, from the `first`.
struct PixelShare {
    uint first;
    uint stride;
};

uint pack_pixel_share(PixelShare share) { return share.stride << 16 | share.first; }

PixelShare unpack_pixel_share(uint word) { return PixelShare(word & 0xFFFFu, word >> 16); }

#endif
