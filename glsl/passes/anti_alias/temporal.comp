// Temporal anti-aliasing: blends each pixel with what the last frame showed there (Karis 2014).
// Workgroups along z take a layer each.
#version 460
#include "common/color.glsl"
#include "common/workgroup.glsl"
#include "light/radiance.glsl"
#include "passes/visibility/buffer.glsl"

// shared with Rust
layout(push_constant) uniform TemporalConstants {
    vec2 jitter_change; // from this frame's to the last one's, in pixels
    float history_weight; // 0 without a history
    float exposure;
} temporal;
// end of shared

layout(set = PASS_SET) uniform texture2DArray shaded;
layout(set = PASS_SET) uniform sampler2DArray history;
layout(set = PASS_SET, rgba16f) uniform writeonly restrict image2DArray new_history;

// Alpha is left out where nothing reads it, which spares a quarter of the arithmetic.
vec4 kept_channels(vec4 color) { return IS_TRANSPARENT || HAS_UNLIT_LAYER ? color : vec4(color.rgb, 1); }

vec4 history_tap(float u, float v, int layer) { return kept_channels(textureLod(history, vec3(u, v, layer), 0.0)); }

// Catmull-Rom from five bilinear taps (Jimenez 2016): plain bilinear would blur a little more with every frame.
vec4 sample_history(vec2 position, int layer) {
    vec2 size = vec2(frame.camera.size);
    vec2 middle = floor(position - 0.5) + 0.5;
    vec2 f = position - middle;
    vec2 weight_before = f * (f * (1.0 - 0.5 * f) - 0.5);
    vec2 weight_after = f * f * (0.5 * f - 0.5);
    vec2 weight_inner = 1.0 - weight_before - weight_after;

    // One tap between the two inner texels weighs them both.
    vec2 inner = (middle + f * (0.5 + f * (2.0 - 1.5 * f)) / weight_inner) / size;
    vec2 before = (middle - 1.0) / size;
    vec2 after = (middle + 2.0) / size;
    float center_weight = weight_inner.x * weight_inner.y;
    vec4 arm_weights = vec4(weight_before, weight_after) * weight_inner.yxyx;
    vec4 sum = history_tap(inner.x, inner.y, layer) * center_weight
             + history_tap(before.x, inner.y, layer) * arm_weights.x
             + history_tap(inner.x, before.y, layer) * arm_weights.y
             + history_tap(after.x, inner.y, layer) * arm_weights.z
             + history_tap(inner.x, after.y, layer) * arm_weights.w;
    return sum / (center_weight + dot(arm_weights, vec4(1)));
}

vec4 load_shaded(ivec2 pixel, int layer) { return kept_channels(texelFetch(shaded, ivec3(pixel, layer), 0)); }

void widen_range(ivec2 pixel, int layer, inout vec4 low, inout vec4 high) {
    vec4 color = load_shaded(clamp_to_picture(pixel), layer);
    low = min(low, color);
    high = max(high, color);
}

// History outside the range of the neighbours shows something that is no longer there.
// There is no loop, since lavapipe would not unroll it.
vec4 clamp_to_neighbours(vec4 past, vec4 present, ivec2 pixel, int layer) {
    vec4 low = present;
    vec4 high = present;
    widen_range(pixel + ivec2(-1, -1), layer, low, high);
    widen_range(pixel + ivec2(0, -1), layer, low, high);
    widen_range(pixel + ivec2(1, -1), layer, low, high);
    widen_range(pixel + ivec2(-1, 0), layer, low, high);
    widen_range(pixel + ivec2(1, 0), layer, low, high);
    widen_range(pixel + ivec2(-1, 1), layer, low, high);
    widen_range(pixel + ivec2(0, 1), layer, low, high);
    widen_range(pixel + ivec2(1, 1), layer, low, high);
    return clamp(past, low, high);
}

// A glint far brighter than white would flash each time a sample hits it, so it counts for less.
float glint_damping(vec4 color) { return 1.0 / max(luminance(color.rgb) * temporal.exposure, 1.0); }

vec4 blend_with_history(ivec2 pixel, int layer, vec4 present) {
    vec3 position = position_at(frame.camera, pixel, load_depth(pixel));
    vec4 clip = frame.previous_clip_from_relative * vec4(position, 1);
    vec2 was_at = clip.xy / clip.w - temporal.jitter_change;
    bool was_seen = clip.w > 0.0 && all(greaterThan(was_at, vec2(0))) && all(lessThan(was_at, vec2(frame.camera.size)));
    if (!was_seen) return present;

    vec4 past = clamp_to_neighbours(sample_history(was_at, layer), present, pixel, layer);
    float past_weight = temporal.history_weight * glint_damping(past);
    float present_weight = (1.0 - temporal.history_weight) * glint_damping(present);
    return mix(present, past, past_weight / (past_weight + present_weight));
}

void main() {
    ivec2 pixel = thread_pixel();
    int layer = int(gl_WorkGroupID.z);
    if (!is_in_picture(pixel)) return;
    vec4 color = load_shaded(pixel, layer);
    if (temporal.history_weight > 0.0) color = blend_with_history(pixel, layer, color);
    imageStore(new_history, ivec3(pixel, layer), color);
}
