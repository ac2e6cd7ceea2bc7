// Finishes the picture: anti-aliasing, flakes and sRGB.
// A still (STEP 0) averages its samples. In motion (STEP 1) the last frame is reprojected (Karis 2014).
#version 460
#include "picture.glsl"
#include "sky.glsl"
#include "visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 2, binding = 14) uniform sampler2DArray history;
layout(set = 2, binding = 15, rgba16f) uniform writeonly restrict image2DArray history_target;
layout(set = 2, binding = 16) uniform sampler2D shaded_texture;

// Catmull-Rom from five bilinear taps: plain bilinear would blur a little more with every frame.
vec3 sharp_history(vec2 place, vec2 size) {
    vec2 middle = floor(place - 0.5) + 0.5, f = place - middle;
    vec2 w0 = f * (f * (1.0 - 0.5 * f) - 0.5), w3 = f * f * (0.5 * f - 0.5), w12 = 1.0 - w0 - w3;
    vec2 inner = (middle + f * (0.5 + f * (2.0 - 1.5 * f)) / w12) / size;
    vec2 low = (middle - 1.0) / size, high = (middle + 2.0) / size;
#define TAP(x, y, weight) vec4(textureLod(history, vec3(x, y, frame.parity ^ 1u), 0.0).rgb, 1) * weight
    vec4 sum = TAP(inner.x, inner.y, w12.x * w12.y)
             + TAP(low.x, inner.y, w0.x * w12.y) + TAP(high.x, inner.y, w3.x * w12.y)
             + TAP(inner.x, low.y, w12.x * w0.y) + TAP(inner.x, high.y, w12.x * w3.y);
    return sum.rgb / sum.a;
}

void widen_to(ivec2 pixel, inout vec3 low, inout vec3 high) {
    vec3 color = texelFetch(shaded_texture, clamp(pixel, ivec2(0), frame.views[0].size - 1), 0).rgb;
    low = min(low, color), high = max(high, color);
}

vec3 blend_with_past(ivec2 pixel, vec3 color) {
    View view = frame.views[0];
    // The sky counts as very far away.
    float t = distance_at(view, max(load_depth(pixel), 1e-9));
    vec4 clip = frame.previous_clip_from_relative * vec4(along(ray_through(view, vec2(pixel) + 0.5), t), 1);
    vec2 place = clip.xy / clip.w - frame.jitter;
    if (!(clip.w > 0.0 && all(greaterThan(place, vec2(0))) && all(lessThan(place, vec2(view.size))))) return color;

    // History outside the range of the neighbours shows something that is no longer there.
    vec3 low = color, high = color;
    widen_to(pixel + ivec2(-1, -1), low, high), widen_to(pixel + ivec2(1, 1), low, high);
    widen_to(pixel + ivec2(1, -1), low, high), widen_to(pixel + ivec2(-1, 1), low, high);
    widen_to(pixel + ivec2(0, -1), low, high), widen_to(pixel + ivec2(0, 1), low, high);
    widen_to(pixel + ivec2(-1, 0), low, high), widen_to(pixel + ivec2(1, 0), low, high);
    return mix(color, clamp(sharp_history(place, vec2(view.size)), low, high), frame.history_weight);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, frame.views[0].size))) return;
    vec3 color = texelFetch(shaded_texture, pixel, 0).rgb;
    if (IS_FULL) {
        if (frame.history_weight > 0.0) {
            if (STEP == 1) color = blend_with_past(pixel, color);
            else color = mix(color, texelFetch(history, ivec3(pixel, frame.parity ^ 1u), 0).rgb, frame.history_weight);
        }
        imageStore(history_target, ivec3(pixel, frame.parity), vec4(color, 1));

        // Flakes move on their own, so they stay out of the history.
        uint flakes = imageLoad(flake_image, pixel).x;
        if (flakes != 0) imageStore(flake_image, pixel, uvec4(0));
        vec3 flake_color = tone_map(frame.sky.from_above * 0.6 + frame.sky.horizon * 0.5 + frame.sky.sun_light * 0.55);
        color = mix(color, flake_color, min(float(int(flakes)) / FLAKE_SCALE, 0.95));
    }
    // Dither keeps the sky and shaded snow free of bands.
    float dither = IS_FULL ? (fract(dot(vec2(pixel), vec2(0.7548777, 0.5698403))) - 0.5) / 255.0 : 0.0;
    imageStore(final_image, pixel, vec4(encode_srgb(color) + dither, 1));
}
