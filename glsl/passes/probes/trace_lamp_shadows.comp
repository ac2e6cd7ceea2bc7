// Sends one ray from each probe to a lamp. Shading knows the lamps' light exactly, and learns from these only what
// share of it arrives (Heitz et al. 2018).
#version 460
#include "common/workgroup.glsl"
#include "light/lamps.glsl"
#include "passes/probes/tracing.glsl"

vec4 gather(Probe probe, ivec2 index, vec4 mean) {
    vec3 start = start_of(probe, index);
    vec2 random = sampling_jitter(index);
    LampChoice lamp = choose_lamp(start, probe.normal, pixel_size_of(probe.position), random.x);
    if (lamp.light == vec3(0)) return vec4(0);
    ray_steps_left = probes.ray_steps;
    bool arrives = trace_ray(Ray(start, lamp.direction), lamp.max_t, true, random.y).slot == NONE;
    if (ray_steps_left <= 0) return mean;
    return vec4(arrives ? lamp.light / luminance(lamp.light) : vec3(0), 1);
}

void main() {
    ivec2 index = thread_pixel();
    if (!is_in_grid(index)) return;
    Probe probe = load_probe(index);
    vec4 mean = texelFetch(placed_lamps, index, 0);
    if (probe.normal != vec3(0)) mean = mix(mean, gather(probe, index, mean), 1.0 / frames_in_mean(index));
    imageStore(gathered_light, index, mean);
}
