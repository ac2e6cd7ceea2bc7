// Conversions of colours.
#ifndef COLOR_GLSL
#define COLOR_GLSL

// Just under the largest 16-bit float.
const float MAX_RADIANCE = 65000.0;

// Of linear sRGB (ITU-R BT.709).
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// The sRGB transfer function (IEC 61966-2-1).
vec3 srgb_from_linear(vec3 color) {
    color = clamp(color, 0.0, 1.0);
    vec3 toe = color * 12.92;
    vec3 curve = 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055;
    return mix(toe, curve, greaterThan(color, vec3(0.0031308)));
}

#endif
