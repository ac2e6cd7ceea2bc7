// The last step of every picture: from colours between 0 and 1 to what is saved or shown.
#ifndef ENCODING_GLSL
#define ENCODING_GLSL

#include "common/color.glsl"
#include "common/specialization.glsl"

// `color` is not premultiplied.
vec4 encode_for_display(vec4 color) {
    return vec4(IS_DATA ? color.rgb : srgb_from_linear(color.rgb), IS_TRANSPARENT ? color.a : 1.0);
}

#endif
