// `full` shading: gathers the light of sun and sky on a surface.
#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL

#include "light/ambient_occlusion.glsl"
#include "light/brdf.glsl"
#include "light/shadows.glsl"
#include "light/sky.glsl"
#include "passes/shade/inputs.glsl"
#include "passes/shade/parameters.glsl"

// Two numbers from 0 to 1 that are well spread over neighbouring pixels and over samples.
vec2 sampling_jitter(ivec2 pixel) {
    // The fractions of the golden and the silver ratio.
    const vec2 STEP_PER_SAMPLE = vec2(0.618034, 0.4142136);
    const uint SAMPLE_MASK = 1023;
    vec2 of_pixel = vec2(interleaved_gradient_noise(vec2(pixel)), dot(vec2(pixel), R2_STEPS));
    return fract(of_pixel + float(int(frame.sample_index & SAMPLE_MASK)) * STEP_PER_SAMPLE);
}

// From 0 to 1: how much sunlight comes through a thin edge of the snow, or through an icicle.
float glow_of(Hit hit) { return !hit.is_snow_body ? 0.0 : hit.body.is_ice ? 1.0 : hit.body.thinness; }

// In metres. Such an edge is lit from the snow a little nearer to the sun, so its own shadow does not count.
float glow_path(Hit hit) {
    const float MAX_PATH = 0.25;
    return MAX_PATH * sqrt(glow_of(hit)) * smoothstep(-0.2, 0.2, -dot(hit.body.normal, frame.sun));
}

// The share of the sun that reaches the surface, or the back of a translucent one.
float sunlit_share(Hit hit, Surface s, vec2 jitter) {
    // Snow is lit a little past its terminator.
    const float MAX_WRAP = 0.25;
    vec3 normal = geometric_normal(hit);
    bool is_backlit = dot(normal, frame.sun) < 0.0;
    float sunny_side = s.translucency > 0.0 && is_backlit ? -1.0 : 1.0;
    // Snow on a leaf card stands out of it on both sides.
    if (snow_input.is_leaf && is_backlit && sunny_side > 0.0) normal = -normal;
    if (!(dot(s.normal, frame.sun) * sunny_side > -MAX_WRAP * s.snow) && glow_of(hit) == 0.0) return 0.0;
    return sun_visibility(hit.position + frame.sun * glow_path(hit), normal * sunny_side, hit.pixel_size, jitter);
}

// From 0 to 1: how much of a level surface's sky is taken by what keeps snow off it.
float roofed_share(Hit hit) { return (1.0 - snow_input.weather.supply) * smoothstep(0.5, 0.9, hit.face_normal.y); }

// The share of the sky's light that reaches the surface.
float skylit_share(ivec2 pixel, Hit hit, Surface s, vec2 jitter) {
    const float ROOF_DIMMING = 0.4;
    // Bright surfaces light their own corners.
    const float SNOW_BOUNCE = 0.6;
    vec3 normal = geometric_normal(hit);
    float open = ambient_visibility(pixel, hit.position, normal, hit.pixel_size, shade.occlusion_reach, jitter);
    open *= s.occlusion * (1.0 - ROOF_DIMMING * roofed_share(hit));
    return mix(open, sqrt(open), s.snow * SNOW_BOUNCE);
}

vec3 diffuse_albedo(Surface s) {
    // What is neither mirrored nor lost inside snow.
    const float SNOW_DIFFUSE_SHARE = 0.86;
    return s.albedo * (1.0 - s.metallic) * mix(1.0 - DIELECTRIC_REFLECTANCE, SNOW_DIFFUSE_SHARE, s.snow);
}

vec3 head_on_reflectance(Surface s) {
    return mix(vec3(mix(DIELECTRIC_REFLECTANCE, ICE_REFLECTANCE, s.snow)), s.albedo, s.metallic);
}

// Crystals flash where the sun strikes snow, until they are much smaller than a pixel.
float sparkle_strength(Surface s, float n_dot_l, float pixel_size) {
    const float BRIGHTNESS = 5.0;
    return BRIGHTNESS * s.snow * smoothstep(0.0, 0.15, n_dot_l) * (1.0 - smoothstep(0.02, 0.12, pixel_size));
}

vec3 light_of_sun(Hit hit, SurfaceInput at, Surface s, vec3 to_eye, float sunlit) {
    vec3 halfway = normalize_or(to_eye + frame.sun, s.normal);
    float n_dot_l = dot(s.normal, frame.sun);
    vec3 from_front = wrapped_diffuse(n_dot_l, s.snow) * self_shading(n_dot_l, frame.sun.y, s.snow);
    vec3 diffuse = diffuse_albedo(s) * (from_front + s.translucency * max(-n_dot_l, 0.0));
    diffuse += diffuse_albedo(s) * s.snow * transmitted_glow(glow_of(hit), n_dot_l, dot(to_eye, frame.sun));
    vec3 specular = specular_share(s.normal, to_eye, frame.sun, halfway, head_on_reflectance(s), s.roughness);
    float glitter = sparkle_strength(s, n_dot_l, at.pixel_size);
    if (glitter * sunlit > 0.0) glitter *= sparkle(at.position, halfway, at.pixel_size);
    return sky.sun_light * sunlit * (diffuse + specular + glitter);
}

vec3 light_of_sky(Hit hit, Surface s, vec3 to_eye, float sunlit) {
    // Whatever shades a surface is likely to stand in its mirror image too.
    const float MIRRORED_IN_SHADE = 0.45;
    const float MIRRORED_ROOF_DIMMING = 0.7;
    float unblocked = mix(MIRRORED_IN_SHADE, 1.0, sunlit) * (1.0 - MIRRORED_ROOF_DIMMING * roofed_share(hit));
    vec3 irradiance = sky_irradiance(s.normal, s.snow);
    vec3 mirrored = mix(mirrored_surroundings(reflect(-to_eye, s.normal)) * unblocked, irradiance, s.roughness);
    vec3 reflectance = environment_reflectance(head_on_reflectance(s), s.roughness, abs(dot(s.normal, to_eye)));
    return diffuse_albedo(s) * irradiance + reflectance * mirrored;
}

// What arrives at the eye.
vec3 surface_radiance(ivec2 pixel, Hit hit, SurfaceInput at, Surface s) {
    vec3 to_eye = -normalize(pixel_ray(frame.camera, pixel).direction);
    vec2 jitter = sampling_jitter(pixel);
    float sunlit = sunlit_share(hit, s, jitter);
    float skylit = skylit_share(pixel, hit, s, jitter.yx);
    vec3 reflected = light_of_sun(hit, at, s, to_eye, sunlit) + light_of_sky(hit, s, to_eye, sunlit) * skylit;
    return through_haze(reflected + s.emissive, hit.position, -to_eye);
}

#endif
