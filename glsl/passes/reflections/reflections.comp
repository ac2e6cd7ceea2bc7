// Adds the town's mirror image to water, ice, glass and wet streets. A thread takes a queued pixel's ray.
#version 460
#include "common/workgroup.glsl"
#include "light/lamps.glsl"
#include "light/radiance.glsl"
#include "light/shadows.glsl"
#include "passes/reflections/squares.glsl"
#include "passes/visibility/buffer.glsl"
#include "rays/surface.glsl"

layout(set = PASS_SET, rgba16f) uniform restrict image2DArray radiance_image;

// It sends no further rays. What it shows is taken to be as open to the sky as the mirror is.
vec3 light_of_surface(RaySurface surface, float openness, float random) {
    // Of the sky's light, this share is left in a street.
    const float AMONG_HOUSES = 0.75;
    const float LAMP_SOFTNESS = 1.0;
    // A mirror that is less open is taken to be indoors, where no shadow is known.
    const float OUTDOOR_OPENNESS = 0.12;
    float sunlit;
    if (!look_up_sun(surface.position, surface.normal, ENDLESS, sunlit)) sunlit = openness;
    vec3 of_sun = sky.sun_light * max(dot(surface.normal, frame.sun), 0.0) * sunlit;
    vec3 of_lamps = choose_lamp(surface.position, surface.normal, LAMP_SOFTNESS, random).light;
    vec3 of_sky = sky_irradiance(surface.normal, 0.0) * AMONG_HOUSES;
    float outdoors = saturate(openness / OUTDOOR_OPENNESS);
    return surface.emission + surface.albedo * ((of_sun + of_lamps) * outdoors + of_sky * openness);
}

vec3 mirrored_light(ivec2 pixel, Mirror mirror) {
    vec3 position = position_at(frame.camera, pixel, load_depth(pixel));
    vec3 to_eye = -pixel_direction(pixel);
    vec3 normal = normalize_or(to_eye + mirror.direction, UP);
    float pixel_size = pixel_size_at(frame.camera, dot(position, frame.camera.forward));
    Ray ray = Ray(ray_start(position, normal, to_eye, pixel_size), mirror.direction);
    vec2 random = sampling_jitter(pixel);
    ray_steps_left = reflection.ray_steps;
    RayHit hit = trace_ray(ray, ENDLESS, false, random.x);
    if (hit.slot == NONE) return mirrored_sky(ray.direction) * (ray_steps_left > 0 ? 1.0 : mirror.openness);
    vec3 light = light_of_surface(surface_at(ray, hit), mirror.openness, random.y);
    return mix(haze_color(ray.direction) * mirror.openness, light, exp(-sky.haze_density * hit.t));
}

void main() {
    if (thread_index() >= queue_length(SENDER_QUEUE)) return;
    ivec2 sender = ivec2(queue_entry(SENDER_QUEUE, thread_index()));
    vec3 light = mirrored_light(sender, unpack_mirror(mirrors[mirror_index(sender)]));
    light = mix(light, vec3(0), is_nan(light));

    ivec2 square = sender / reflection.square_side;
    for (int place = 0; place < reflection.square_side * reflection.square_side; place++) {
        ivec2 pixel = pixel_in_square(square, place);
        if (!is_in_picture(pixel)) continue;
        vec4 radiance = imageLoad(radiance_image, ivec3(pixel, LIT_LAYER));
        radiance.rgb += light * unpack_mirror(mirrors[mirror_index(pixel)]).share;
        imageStore(radiance_image, ivec3(pixel, LIT_LAYER), min(radiance, MAX_RADIANCE));
    }
}
