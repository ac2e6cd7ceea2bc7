// The blended surfaces in front of each pixel's opaque one.
//
// The nearest few are kept in order, as visibility words: a k-buffer (Bavoil et al. 2007). All behind them
// are merged into one tail, with their total opacity and their mean colour (McGuire and Bavoil 2013).
// Maxima and sums of integers do not depend on the drawing order, so neither does the picture.
#ifndef BLENDED_LAYERS_GLSL
#define BLENDED_LAYERS_GLSL

#include "passes/visibility/word.glsl"

// shared with Rust
// Layer 0 is the nearest. The tail counts as the layer after these.
const uint EXACT_LAYERS = 4;

// The tail's words: its nearest surface, and two sums in each of the others.
const uint TAIL_NEAREST = 0;
const uint TAIL_RED_GREEN = 1;
const uint TAIL_BLUE_THICKNESS = 2;
const uint TAIL_WORDS = 3;

// A blended surface is drawn as opaque from this alpha up.
const float OPAQUE_ALPHA = 0.99;
// end of shared

const float CLEAR_ALPHA = 0.01;
// The sums count in steps of one over this.
const float TAIL_SCALE = 65536.0;

// The rasteriser defines this as nothing.
#ifndef BLENDED_ACCESS
#define BLENDED_ACCESS readonly
#endif
layout(set = PASS_SET) BLENDED_ACCESS restrict buffer BlendedLayers { StoredWord blended_layers[]; };
layout(set = PASS_SET) BLENDED_ACCESS restrict buffer BlendedTail { StoredWord blended_tail[]; };

// The optical thicknesses of surfaces add up where their transparencies multiply (Beer and Lambert).
float thickness_from_alpha(float alpha) { return -log(1.0 - alpha); }

float alpha_from_thickness(float thickness) { return 1.0 - exp(-thickness); }

Word load_blended(ivec2 pixel, uint layer) {
    if (layer < EXACT_LAYERS) return LOAD_WORD(blended_layers[pixel_index(pixel, layer)]);
    return LOAD_WORD(blended_tail[pixel_index(pixel, TAIL_NEAREST)]);
}

// The base colour of one surface that would look like the whole tail.
vec4 load_tail_color(ivec2 pixel) {
    vec2 red_green = vec2(LOAD_WORD(blended_tail[pixel_index(pixel, TAIL_RED_GREEN)]));
    vec2 blue_thickness = vec2(LOAD_WORD(blended_tail[pixel_index(pixel, TAIL_BLUE_THICKNESS)]));
    vec3 mean_color = vec3(red_green, blue_thickness.x) / max(blue_thickness.y, 1.0);
    return vec4(mean_color, alpha_from_thickness(blue_thickness.y / TAIL_SCALE));
}

#endif
