// Painted boards: each cabin has a colour of its own, and frost creeps up from the ground as snow deepens.
#include "snow.glsl"

const float BOARD_HEIGHT = 0.3;

void surface(SurfaceInput at, inout Surface s) {
    float hue = fract(float(at.instance) * 0.618);
    s.albedo = 0.28 + 0.25 * cos(6.2832 * (hue + vec3(0.0, 0.33, 0.67)));

    // Gaps between boards fade out before they are finer than a pixel, or they would flicker.
    float gap = step(fract(at.position.y / BOARD_HEIGHT), 0.15);
    s.albedo *= 1.0 - 0.6 * mix(gap, 0.15, min(4.0 * at.pixel_size / BOARD_HEIGHT, 1.0));

    float frost = 1.0 - smoothstep(0.0, 0.01 + 4.0 * snow.depth, at.position.y);
    s.albedo = mix(s.albedo, snow_color(at), 0.7 * frost);
    apply_snow(at, s);
}
