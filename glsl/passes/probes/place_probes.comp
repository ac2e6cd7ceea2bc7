// Puts each probe on its pixel's surface, and gives it what the last frame's probes had found there.
#version 460
#include "common/workgroup.glsl"
#include "passes/probes/probes.glsl"
#include "passes/visibility/hit.glsl"

layout(set = PASS_SET, rgba32ui) uniform writeonly restrict uimage2D made_surfaces;
layout(set = PASS_SET, rgba16f) uniform writeonly restrict image2D placed_bounce;
layout(set = PASS_SET, rgba16f) uniform writeonly restrict image2D placed_lamps;
layout(set = PASS_SET) uniform utexture2D previous_surfaces;
layout(set = PASS_SET) uniform texture2D previous_bounce;
layout(set = PASS_SET) uniform texture2D previous_lamps;

Probe probe_at(ivec2 pixel) {
    Word word = load_visibility(pixel, OPAQUE_LAYER);
    if (word == NO_WORD) return Probe(vec3(0), vec3(0));
    Hit hit = find_opaque_hit(pixel, word);
    // An impostor's triangle can be turned away, and lie beside the ray.
    vec3 position = position_at(frame.camera, pixel, unpack_depth(word));
    if (distance(position, hit.position) < hit.pixel_size) position = hit.position;
    return Probe(position, hit.pixel_size < probes.max_pixel_size ? geometric_normal(hit) : vec3(0));
}

// The columns are the probe's `bounce` and `lamps` (probes.glsl). A surface that has just come into sight borrows from
// its neighbours, as a mean of a few frames.
mat2x4 find_history(Probe probe) {
    const float OUTER_WEIGHT = 0.01;
    const float STRANGER_WEIGHT = 1e-4;
    const float BORROWED_FRAMES = 4.0;
    vec4 clip = frame.previous_clip_from_relative * vec4(probe.position, 1);
    vec2 was_at = place_in_grid(clip.xy / max(clip.w, 1e-9) - 0.5);
    vec2 place = clamp(was_at, vec2(-1), vec2(probes.size));
    float pixel_size = pixel_size_of(probe.position);
    probe.position += probes.previous_from_relative;
    mat2x4 sum = mat2x4(0);
    float total = 0.0;
    // At an edge the nearest four may all be on another surface, so the next ones count a little.
    for (int i = 0; i < 9; i++) {
        ivec2 tap = ivec2(roundEven(place)) + ivec2(i % 3, i / 3) - 1;
        vec2 nearness = max(1.0 - abs(place - vec2(tap)), 0.0);
        tap = clamp_to_grid(tap);
        Probe old = unpack_probe(texelFetch(previous_surfaces, tap, 0));
        vec4 bounce = texelFetch(previous_bounce, tap, 0);
        vec4 lamps = HAS_LAMP_SHADOWS ? texelFetch(previous_lamps, tap, 0) : vec4(0);
        float alike = place == was_at ? likeness(probe, old, pixel_size) : 0.0;
        float weight = alike + STRANGER_WEIGHT * closeness(probe, old, pixel_size);
        weight *= nearness.x * nearness.y + OUTER_WEIGHT;
        sum += mat2x4(bounce.rgb, alike > 0.0 ? bounce.a : min(bounce.a, BORROWED_FRAMES), lamps) * weight;
        total += weight;
    }
    if (!(total > 0.0)) return mat2x4(0);
    return sum / total;
}

void main() {
    ivec2 index = thread_pixel();
    if (!is_in_grid(index)) return;
    Probe probe = probe_at(pixel_of_probe(index));
    mat2x4 history = probes.max_frames > 1.0 && probe.normal != vec3(0) ? find_history(probe) : mat2x4(0);
    history[0].a = min(history[0].a, probes.max_frames - 1.0);
    imageStore(made_surfaces, index, pack_probe(probe));
    imageStore(placed_bounce, index, history[0]);
    imageStore(placed_lamps, index, history[1]);
}
