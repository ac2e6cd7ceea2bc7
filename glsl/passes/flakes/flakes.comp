// Falling flakes. They fill a few boxes that repeat through the world, of which only the copy in front
// of the camera is drawn. Their places follow from the time alone.
//
// A thread takes a flake. Workgroups along y take a box each, and those along z share out a flake's rows.
#version 460
#include "light/lamps.glsl"
#include "passes/flakes/cover.glsl"
#include "passes/visibility/buffer.glsl"
#include "snow_block.glsl"
#include "common/noise.glsl"
#include "snow/blanket/lookup.glsl"
#include "snow/shelter.glsl"

// shared with Rust
const uint FLAKE_THREADS = 64;
const uint FLAKE_BOXES = 3;
// In seconds. Every flake flutters a whole number of times in this period, so its phase stays precise.
const float FLUTTER_PERIOD = 1024.0;

struct FlakeBox {
    vec3 shift; // as a share of the side
    float side;
};

layout(set = PASS_SET) uniform FlakeBlock {
    FlakeBox boxes[FLAKE_BOXES];
    float flutter_phase; // as a share of the period
} flakes;
// end of shared

layout(local_size_x = FLAKE_THREADS) in;

// Flakes fade in from this many metres ahead.
const float NEAREST_FLAKE = 0.4;
const float MAX_RADIUS_PIXELS = 8.0;

// In metres.
vec3 flutter(vec3 random) {
    const vec3 AMPLITUDE = vec3(0.16, 0.1, 0.16);
    vec3 radians_per_second = 0.7 + 1.3 * random;
    vec3 swings = round(radians_per_second * FLUTTER_PERIOD / FULL_TURN);
    return sin(fract(swings * flakes.flutter_phase) * FULL_TURN + random.yzx * 40.0) * AMPLITUDE;
}

// In metres. The flakes of the wider boxes stand for several.
float flake_radius(float random, uint box) {
    const float MIN_RADIUS = 0.003;
    const float MAX_RADIUS = 0.007;
    const float GROWTH_PER_BOX = 0.6;
    return mix(MIN_RADIUS, MAX_RADIUS, random * random) * (1.0 + GROWTH_PER_BOX * float(box));
}

// Its luminance after exposure, without shadows. A flake sends light every way.
float lamplight_on_flake(vec3 position) {
    const float SCATTERED_SHARE = 0.5;
    const float MAX_LIGHT = 6.0;
    LampList list = lamps_near(position);
    float light = 0.0;
    for (uint word = list.first; word < list.end; word++) {
        Lamp lamp;
        if (!find_lamp(position, vec3(0), word, lamp)) continue;
        light += luminance(lamp.intensity) * falloff(lamp.offset, lamp.radius);
    }
    return min(light * SCATTERED_SHARE * sky.exposure, MAX_LIGHT);
}

// Adds a soft disc to the picture.
void splat(vec2 center, float radius, float depth, float opacity, float lamplight) {
    // A larger flake is close, and seldom meets an edge, so its middle decides for all of it.
    const float MAX_TESTED_RADIUS = 2.0;
    if (load_depth(clamp_to_picture(ivec2(center))) > depth) return;
    ivec2 first = max(ivec2(ceil(center - radius - 0.5)), 0);
    ivec2 last = min(ivec2(floor(center + radius - 0.5)), frame.camera.size - 1);
    for (int y = first.y + int(gl_WorkGroupID.z); y <= last.y; y += int(gl_NumWorkGroups.z)) {
        for (int x = first.x; x <= last.x; x++) {
            float cover = opacity * (1.0 - smoothstep(0.3, 1.0, distance(vec2(x, y) + 0.5, center) / radius));
            bool is_seen = cover > 0.0 && (radius > MAX_TESTED_RADIUS || load_depth(ivec2(x, y)) < depth);
            uvec2 steps = uvec2(cover * vec2(FLAKE_COVER_SCALE, lamplight * FLAKE_LIGHT_SCALE));
            if (is_seen) imageAtomicAdd(flake_cover, ivec2(x, y), steps.y << FLAKE_COVER_BITS | steps.x);
        }
    }
}

void main() {
    const float MAX_OPACITY = 0.85;
    const float MIN_OPACITY = 0.004;
    // Of a box's side: how far ahead of the eye its middle is.
    const float BOX_LEAD = 0.4;
    View view = frame.camera;
    FlakeBox box = flakes.boxes[gl_WorkGroupID.y];
    vec3 start = random_fractions(uvec3(gl_GlobalInvocationID.x, gl_WorkGroupID.y, 1));
    vec3 random = random_fractions(uvec3(gl_GlobalInvocationID.x, gl_WorkGroupID.y, 2));
    vec3 box_center = view.forward * box.side * BOX_LEAD;
    vec3 in_box = fract(start + box.shift + (flutter(random) - box_center) / box.side) - 0.5;
    vec3 position = box_center + in_box * box.side;

    vec4 clip = view.clip_from_relative * vec4(position, 1);
    vec2 center = clip.xy / clip.w;
    vec2 half_picture = vec2(view.size) / 2.0;
    float distance_ahead = dot(position, view.forward);
    bool is_beside_picture = any(greaterThan(abs(center - half_picture), half_picture + MAX_RADIUS_PIXELS));
    if (distance_ahead < NEAREST_FLAKE || is_beside_picture) return;

    // A flake under a pixel wide is drawn fainter instead.
    float true_radius = flake_radius(random.x, gl_WorkGroupID.y) / pixel_size_at(view, distance_ahead);
    float radius = clamp(true_radius * 1.5, 1.0, MAX_RADIUS_PIXELS);
    float opacity = min(2.0 * true_radius * true_radius / (radius * radius), MAX_OPACITY);
    // It fades toward the sides of its box, toward the eye, and under shelter.
    opacity *= 1.0 - smoothstep(0.4, 0.5, max_component(abs(in_box)));
    opacity *= smoothstep(NEAREST_FLAKE, 2.0 * NEAREST_FLAKE, distance_ahead);
    opacity *= 1.0 - smoothstep(0.2, 0.5, shelter_in_map(SNOWFALL_MAP, position, snow.direction));
    if (HAS_SNOW_LINE && position.y + frame.world_from_relative.y < snow.line) return;
    // The maps are too coarse to keep a flake outside a thin wall. It asks a little nearer and lower, since a point
    // right at a wall or just under a roof counts as outside.
    const float WALL_CLEARANCE = 0.15;
    const float UNDER_ROOF = 0.3;
    vec3 asked_at = toward_camera(position, WALL_CLEARANCE) - UP * (UNDER_ROOF * blanket.scale);
    Exposure exposure;
    if (opacity >= MIN_OPACITY && look_up_exposure(asked_at, UP, OWN_FLOOR, exposure) && exposure.supply == 0.0) return;
    if (opacity >= MIN_OPACITY) splat(center, radius, clip.z / clip.w, opacity, lamplight_on_flake(position));
}
