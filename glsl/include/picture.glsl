// The images that shading and anti-aliasing write.
#ifndef PICTURE_GLSL
#define PICTURE_GLSL

#include "variant.glsl"

// Linear and tone-mapped. Only pictures that need resolve.comp pass through it.
layout(set = 2, binding = 11, rgba16f) uniform restrict image2D shaded_image;
// As it is saved or shown.
layout(set = 2, binding = 12, rgba8) uniform writeonly restrict image2D final_image;
// How much of each pixel flakes hide, in units of 1 / FLAKE_SCALE.
layout(set = 2, binding = 13, r32ui) uniform restrict uimage2D flake_image;

const float FLAKE_SCALE = 4096.0;
#define IS_FULL (SHADING == SHADING_FULL && SHOW == SHOW_COLOR)
#define IS_DATA (SHOW == SHOW_SNOW || SHOW == SHOW_NORMAL)
#define NEEDS_RESOLVE (IS_FULL || (HAS_BLENDING && !IS_DATA))

#endif
