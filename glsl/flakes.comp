// Falling flakes. They fill three boxes that repeat through the world, of which only the copy in front
// of the camera is drawn. Their places follow from the time alone.
#version 460
#include "picture.glsl"
#include "shelter.glsl"
#include "visibility.glsl"

layout(local_size_x = 64) in;

void main() {
    View view = frame.views[0];
    uint box = gl_WorkGroupID.y;
    vec3 seed = random_fractions(uvec3(gl_GlobalInvocationID.x, box, 1));
    vec3 quirk = random_fractions(uvec3(gl_GlobalInvocationID.x, box, 2));
    float side = frame.flake_offsets[box].w;
    vec3 middle = view.forward * side * 0.4;
    vec3 flutter = sin(frame.time * (0.7 + 1.3 * quirk) + quirk.yzx * 40.0) * vec3(0.16, 0.1, 0.16);
    vec3 in_box = fract(seed + frame.flake_offsets[box].xyz + (flutter - middle) / side) - 0.5;
    vec3 position = middle + in_box * side;

    vec4 clip = view.clip_from_relative * vec4(position, 1);
    float ahead = dot(position, view.forward);
    vec2 center = clip.xy / clip.w;
    if (ahead < 0.4 || any(greaterThan(abs(center - vec2(view.size) / 2.0), vec2(view.size) / 2.0 + 8.0))) return;

    // A flake under a pixel wide is drawn fainter instead. Those of the wider boxes stand for several.
    float metres = mix(0.003, 0.007, quirk.x * quirk.x) * (1.0 + 0.6 * float(box));
    float true_radius = metres / (view.pixel_size * spread_at(ahead)), radius = clamp(true_radius * 1.5, 1.0, 8.0);
    float strength = min(2.0 * true_radius * true_radius / (radius * radius), 0.85);
    strength *= (1.0 - smoothstep(0.4, 0.5, largest_of(abs(in_box)))) * smoothstep(0.4, 0.8, ahead);
    strength *= 1.0 - smoothstep(0.2, 0.5, survey_map(SHELTER_MAP, position, snow.direction, 0).x);
    if (strength < 0.004) return;

    // A large flake is close, and seldom meets an edge, so its middle decides for all of it.
    float depth = clip.z / clip.w;
    if (load_depth(clamp(ivec2(center), ivec2(0), view.size - 1)) > depth) return;
    ivec2 first = max(ivec2(ceil(center - radius - 0.5)), 0);
    ivec2 last = min(ivec2(floor(center + radius - 0.5)), view.size - 1);
    // Workgroups along z share out the rows.
    for (int y = first.y + int(gl_WorkGroupID.z); y <= last.y; y += int(gl_NumWorkGroups.z)) {
        for (int x = first.x; x <= last.x; x++) {
            float cover = strength * (1.0 - smoothstep(0.3, 1.0, distance(vec2(x, y) + 0.5, center) / radius));
            bool is_seen = cover > 0.0 && (radius > 2.0 || load_depth(ivec2(x, y)) < depth);
            // Integers add up to the same in any order.
            if (is_seen) imageAtomicAdd(flake_image, ivec2(x, y), uint(cover * FLAKE_SCALE));
        }
    }
}
