// Follows one path of light from each probe, and adds it to the probe's mean (Kajiya 1986). The sun and the lamps light
// every surface on the way but the first, which shading does itself.
#version 460
#include "common/workgroup.glsl"
#include "light/lamps.glsl"
#include "light/shadows.glsl"
#include "passes/probes/tracing.glsl"

// Likelier the nearer to the normal, as a matte surface weighs its light.
vec3 cosine_direction(vec3 normal, vec2 random) {
    // A point of the unit disc, lifted onto the dome. The axes are those of Duff et al. 2017.
    vec2 on_disc = disc_point(0, 1, random);
    float side = normal.y >= 0.0 ? 1.0 : -1.0;
    vec2 bent = -normal.xz / (side + normal.y);
    vec3 tangent = vec3(1.0 + side * normal.x * bent.x, -side * normal.x, side * normal.x * bent.y);
    vec3 bitangent = vec3(normal.x * bent.y, -normal.z, side + normal.z * bent.y);
    return tangent * on_disc.x + bitangent * on_disc.y + normal * sqrt(1.0 - random.y);
}

// Light that reaches a surface unless its ray is stopped.
struct ShadowRay {
    vec3 light;
    vec3 direction;
    float max_t;
};

// The sun's map lets a little light through walls. This is its largest texel that is trusted, in metres.
float trusted_texel_size(float pixel_size, vec3 mean) {
    const float THIN_WALL = 0.08;
    const float SHARP_PIXEL_SIZE = 0.25;
    // Under this share of the sky's light, any leak would show.
    const float INDOORS = 0.15;
    if (pixel_size > SHARP_PIXEL_SIZE) return 2.0 * pixel_size;
    return luminance(mean) > INDOORS * luminance(sky.from_above) ? max(THIN_WALL, 2.0 * pixel_size) : 0.0;
}

// One of the sun and the lamps, standing for all. What the shadow map can tell is added to `known` at once.
ShadowRay choose_light(RaySurface surface, float pixel_size, float max_texel_size, vec2 random, inout vec3 known) {
    // A surface right beside a lamp would be a rare and blinding find.
    const float LAMP_SOFTNESS = 0.7;
    vec3 sun = sky.sun_light * max(dot(surface.normal, frame.sun), 0.0);
    float sunlit;
    if (sun != vec3(0) && look_up_sun(surface.position, surface.normal, max_texel_size, sunlit)) {
        known += sun * sunlit;
        sun = vec3(0);
    }
    LampChoice lamp = choose_lamp(surface.position, surface.normal, max(pixel_size, LAMP_SOFTNESS), random.x);
    float sun_chance = luminance(sun) / max(luminance(sun + lamp.light), 1e-30);
    if (random.y < sun_chance) return ShadowRay(sun / sun_chance, frame.sun, ENDLESS);
    return ShadowRay(lamp.light / (1.0 - sun_chance), lamp.direction, lamp.max_t);
}

// The share of its light that a shadow ray brings, if it has met nothing when its steps run out. Rays that are stopped
// end soonest, so outdoors most of the others would have reached the sun.
float unfinished_share(ShadowRay shadow, float max_texel_size) {
    const float OUTDOORS = 0.7;
    return shadow.max_t == ENDLESS && max_texel_size > 0.0 ? OUTDOORS : 0.0;
}

// A path that is cut short takes `guess` for the rest. Shadow rays and bounces take turns in one loop, so that all
// threads of a subgroup walk the trees together.
vec3 follow_path(ivec2 probe, Ray ray, float pixel_size, vec3 guess) {
    // A path that carries less than this share goes on only by luck, and then counts for more (Russian roulette).
    const float ROULETTE_SHARE = 0.5;
    // Times this, the fraction of a random number serves as another.
    const float NEXT_DIGITS = 61.0;
    float max_texel_size = trusted_texel_size(pixel_size, guess);
    vec3 light = vec3(0);
    vec3 throughput = vec3(1);
    ShadowRay shadow = ShadowRay(vec3(0), UP, 0.0);
    bool goes_on = true;
    int bounces = 0;
    while (goes_on || shadow.light != vec3(0)) {
        bool is_shadow = shadow.light != vec3(0);
        uvec3 seed = uvec3(probe.y << 16 | probe.x, frame.sample_index, 2 * bounces + int(is_shadow));
        vec3 random = random_fractions(seed);
        Ray traced = Ray(ray.origin, is_shadow ? shadow.direction : ray.direction);
        RayHit hit = trace_ray(traced, is_shadow ? shadow.max_t : ENDLESS, is_shadow, random.z);
        if (ray_steps_left <= 0) {
            if (hit.slot == NONE) light += shadow.light * unfinished_share(shadow, max_texel_size);
            return goes_on ? light + throughput * guess : light;
        }
        if (is_shadow) {
            if (hit.slot == NONE) light += shadow.light;
            shadow.light = vec3(0);
            continue;
        }
        if (hit.slot == NONE) return light + throughput * sky_light(ray.direction);

        RaySurface surface = surface_at(ray, hit);
        vec3 direct = vec3(0);
        shadow = choose_light(surface, pixel_size, max_texel_size, fract(random.xy * NEXT_DIGITS), direct);
        light += throughput * (surface.emission + surface.albedo * direct);
        throughput *= surface.albedo;
        shadow.light *= throughput;

        ray = Ray(surface.position, cosine_direction(surface.normal, random.xy));
        bounces++;
        float chance = min(max_component(throughput) / ROULETTE_SHARE, 1.0);
        goes_on = bounces < probes.max_bounces && fract(random.z * NEXT_DIGITS) < chance;
        if (bounces == probes.max_bounces) light += throughput * guess;
        throughput /= max(chance, 1e-9);
    }
    return light;
}

vec3 gather(Probe probe, ivec2 index, vec3 mean) {
    float shape = sky_shape(probe.normal, 0.0);
    Ray ray = Ray(start_of(probe, index), cosine_direction(probe.normal, sampling_jitter(index)));
    ray_steps_left = probes.path_steps;
    vec3 light = follow_path(index, ray, pixel_size_of(probe.position), mean * shape) / shape;
    light *= min(probes.max_light / max(max_component(light), 1e-30), 1.0);
    return mix(light, mean, is_nan(light));
}

void main() {
    ivec2 index = thread_pixel();
    if (!is_in_grid(index)) return;
    Probe probe = load_probe(index);
    vec3 mean = texelFetch(placed_bounce, index, 0).rgb;
    float frames = frames_in_mean(index);
    // Without bounce, the lamps still need the count.
    if (HAS_BOUNCE && probe.normal != vec3(0)) mean = mix(mean, gather(probe, index, mean), 1.0 / frames);
    imageStore(gathered_light, index, vec4(mean, frames));
}
