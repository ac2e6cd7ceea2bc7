// The lamps' light that haze and falling snow scatter toward the eye, along the ray of each probe. It has no shadows.
#version 460
#include "common/workgroup.glsl"
#include "light/lamps.glsl"
#include "passes/probes/probes.glsl"
#include "passes/visibility/buffer.glsl"

layout(set = PASS_SET, rgba16f) uniform writeonly restrict image2D made_glow;

// The integral of the inverse square along a ray, from `start` to `end`. The lamp is nearest at `along`.
float inverse_square_along(float along, float beside, float start, float end) {
    return atan((end - start) * beside, beside * beside + (end - along) * (start - along)) / beside;
}

vec3 glow_between(Ray ray, float start, float end) {
    // In metres. A smaller core would fall between the probes.
    const float MIN_CORE = 0.2;
    LampList list = lamps_near(point_on(ray, (start + end) / 2.0));
    vec3 glow = vec3(0);
    for (uint word = list.first; word < list.end; word++) {
        // Its cone and range count where the ray is nearest.
        vec3 offset = relative_to(frame.camera, load_lamp_row(lamp_word(word)).position) - ray.origin;
        float along = dot(offset, ray.direction);
        Lamp lamp;
        if (!find_lamp(point_on(ray, clamp(along, start, end)), vec3(0), word, lamp)) continue;
        float core = max(MIN_CORE, float(probes.spacing) * pixel_size_at(frame.camera, along));
        float beside = length(vec2(distance(offset, ray.direction * along), core));
        glow += lamp.intensity * inverse_square_along(along, beside, start, end);
    }
    return glow;
}

void main() {
    const int MAX_STRETCHES = 3;
    // An even scatterer sends a quarter of what a white surface would. Flakes near a lamp are seen to send more.
    const float SCATTERED_SHARE = 0.6;
    ivec2 index = thread_pixel();
    if (!is_in_grid(index)) return;
    ivec2 pixel = pixel_of_probe(index);
    Ray ray = pixel_ray(frame.camera, pixel);
    float to_surface = distance(position_at(frame.camera, pixel, load_depth(pixel)), ray.origin);
    ray.direction = normalize(ray.direction);

    // Each stretch is about as long as one list of lamps holds good.
    float stretch = 2.0 * frame.lamps.square_side;
    vec3 glow = vec3(0);
    for (int i = 0; i < MAX_STRETCHES && float(i) * stretch < to_surface; i++) {
        float start = float(i) * stretch;
        float fade = 1.0 - float(i * i) / float(MAX_STRETCHES * MAX_STRETCHES);
        glow += glow_between(ray, start, min(start + stretch, to_surface)) * fade * exp(-sky.haze_density * start);
    }
    imageStore(made_glow, index, vec4(min(glow * sky.haze_density * SCATTERED_SHARE, MAX_RADIANCE), 1));
}
