// The atomic operations on words. This is all that differs between devices with 64-bit atomics and those without.
//
// build.rs compiles each shader that defines WRITES_WORDS a second time, with PORTABLE defined, for those without.
// They draw everything twice. The first time settles the high halves, which hold the depth. The second time, only
// fragments with the winning high half compete for the low one. That leaves the very words that 64-bit atomics would.
#ifndef WORD_WRITER_GLSL
#define WORD_WRITER_GLSL

#include "passes/raster/round.glsl"
#include "passes/visibility/word.glsl"

// ATOMIC_MAX_WORD gives what was there, as far as that is known yet.
#ifdef PORTABLE
const bool WRITES_HALVES = true;
#define ATOMIC_MAX_WORD(place, word) (writes_high_halves() ? Word(0, atomicMax(place.y, (word).y)) \
    : Word(place.y == (word).y ? atomicMax(place.x, (word).x) : 0u, place.y))
#define ATOMIC_ADD_HALVES(place, halves) Word(atomicAdd(place.x, (halves).x), atomicAdd(place.y, (halves).y))
#define ATOMIC_CLEAR_LOW_HALF(place) atomicAnd(place.x, 0u)
#else
const bool WRITES_HALVES = false;
#define ATOMIC_MAX_WORD(place, word) unpackUint2x32(atomicMax(place, packUint2x32(word)))
#define ATOMIC_ADD_HALVES(place, halves) atomicAdd(place, packUint2x32(halves))
#define ATOMIC_CLEAR_LOW_HALF(place)
#endif

bool writes_high_halves() { return WRITES_HALVES && this_round.writes_low_halves == 0; }

Word lesser_word(Word a, Word b) { return is_less(a, b) ? a : b; }

#endif
