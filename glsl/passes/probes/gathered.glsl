// What the probes have found, for the pixels between them.
#ifndef PROBES_GATHERED_GLSL
#define PROBES_GATHERED_GLSL

#include "passes/probes/probes.glsl"

layout(set = PASS_SET) uniform texture2D probe_bounce;
layout(set = PASS_SET) uniform texture2D probe_lamps;
layout(set = PASS_SET) uniform sampler2D lamp_glow;

struct Gathered {
    vec3 bounce;
    vec4 lamps;
    float trust; // 0 where no probe is near
};

// From the four probes around a pixel. Those on its own surface count far more than the others.
Gathered gathered_at(ivec2 pixel, vec3 position, vec3 normal, float pixel_size) {
    const float STRANGER_WEIGHT = 1e-3;
    Gathered sum = Gathered(vec3(0), vec4(0), 0.0);
    if (!(HAS_BOUNCE || HAS_LAMP_SHADOWS) || pixel_size >= probes.max_pixel_size) return sum;
    vec2 place = place_in_grid(vec2(pixel));
    Probe own = Probe(position, normal);
    float total = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 tap = ivec2(floor(place)) + square_corner(i);
        vec2 nearness = 1.02 - abs(place - vec2(tap));
        tap = clamp_to_grid(tap);
        Probe probe = load_probe(tap);
        vec4 bounce = texelFetch(probe_bounce, tap, 0);
        float weight = likeness(own, probe, pixel_size) + STRANGER_WEIGHT * closeness(own, probe, pixel_size);
        weight *= bounce.a > 0.0 ? nearness.x * nearness.y : 0.0;
        sum.bounce += bounce.rgb * weight;
        if (HAS_LAMP_SHADOWS) sum.lamps += texelFetch(probe_lamps, tap, 0) * weight;
        total += weight;
    }
    if (!(total > 0.0)) return Gathered(vec3(0), vec4(0), 0.0);
    return Gathered(sum.bounce / total, sum.lamps / total, saturate(2.0 - 2.0 * pixel_size / probes.max_pixel_size));
}

vec3 lamp_glow_at(ivec2 pixel) {
    if (!HAS_LAMP_GLOW) return vec3(0);
    return textureLod(lamp_glow, (place_in_grid(vec2(pixel)) + 0.5) / vec2(probes.size), 0.0).rgb;
}

#endif
