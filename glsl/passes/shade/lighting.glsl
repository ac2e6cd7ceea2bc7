// `full` shading: adds up the light of sun, lamps and surroundings on a surface.
#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL

#include "light/ambient_occlusion.glsl"
#include "light/brdf.glsl"
#include "light/lamps.glsl"
#include "light/shadows.glsl"
#include "passes/probes/gathered.glsl"
#include "passes/reflections/mirror.glsl"
#include "passes/shade/inputs.glsl"
#include "passes/shade/parameters.glsl"

// From 0 to 1: how much sunlight comes through a thin edge of the snow, or through an icicle.
float glow_of(Hit hit) { return !hit.is_snow_body ? 0.0 : hit.body.is_ice ? 1.0 : hit.body.thinness; }

// In metres. Such an edge is lit from the snow a little nearer to the sun, so its own shadow does not count.
float glow_path(Hit hit) {
    const float MAX_PATH = 0.25;
    return MAX_PATH * sqrt(glow_of(hit)) * smoothstep(-0.2, 0.2, -dot(hit.body.normal, frame.sun));
}

// From 0 to 1: how surely the probes have found a place that the sky does not reach.
float darkness_of(Gathered gathered) {
    const vec2 DARK_AND_DIM = vec2(0.002, 0.01);
    const float NO_LIGHT = 1e-9;
    float of_sky = (luminance(gathered.bounce) + NO_LIGHT) / (luminance(sky.from_above) + NO_LIGHT);
    return HAS_BOUNCE ? gathered.trust * (1.0 - smoothstep(DARK_AND_DIM.x, DARK_AND_DIM.y, of_sky)) : 0.0;
}

// The share of the sun that reaches the surface, or the back of a translucent one.
float sunlit_share(Hit hit, Surface s, float darkness, vec2 jitter) {
    // The map's filter reaches through a thin wall, which shows in the dark. There it asks further into the room.
    const float WALL_CLEARANCE_TEXELS = 24.0;
    // Snow is lit a little past its terminator.
    const float MAX_WRAP = 0.25;
    vec3 normal = geometric_normal(hit);
    bool is_backlit = dot(normal, frame.sun) < 0.0;
    float sunny_side = s.translucency > 0.0 && is_backlit ? -1.0 : 1.0;
    // Snow on a leaf card stands out of it on both sides.
    if (snow_input.is_leaf && is_backlit && sunny_side > 0.0) normal = -normal;
    if (!(dot(s.normal, frame.sun) * sunny_side > -MAX_WRAP * s.snow) && glow_of(hit) == 0.0) return 0.0;
    vec3 position = hit.position + frame.sun * glow_path(hit);
    return sun_visibility(position, WALL_CLEARANCE_TEXELS * darkness, normal * sunny_side, hit.pixel_size, jitter);
}

// From 0 to 1: how much of a level surface's sky is taken by what keeps snow off it.
float roofed_share(Hit hit) { return (1.0 - snow_input.weather.supply) * smoothstep(0.5, 0.9, hit.face_normal.y); }

// About so many pixels share their probes' light in real time.
const float PROBE_BLUR_PIXELS = 24.0;

// The light that comes from the sky and from other surfaces.
struct Ambient {
    vec3 irradiance;
    float openness; // its share of what the surface would get with nothing around it, up to 1
    float occlusion; // by what is too small for the probes
};

// Where no probe has been, roofs and the depth buffer give a guess.
Ambient ambient_at(ivec2 pixel, Hit hit, Surface s, Gathered gathered, vec2 jitter) {
    const float ROOF_DIMMING = 0.4;
    // Bright surfaces light their own corners.
    const float SNOW_BOUNCE = 0.6;
    float trust = HAS_BOUNCE ? gathered.trust : 0.0;
    // Rays do not see the snow's body.
    float detail = mix(1.0, max(shade.occlusion_beside_probes, 0.5 * s.snow), trust);
    float occlusion = s.occlusion;
    if (detail > 0.0) {
        float reach = mix(shade.occlusion_reach, min(shade.occlusion_reach, PROBE_BLUR_PIXELS * hit.pixel_size), trust);
        float open = ambient_visibility(pixel, hit.position, geometric_normal(hit), hit.pixel_size, reach, jitter);
        occlusion *= mix(1.0, mix(open, sqrt(open), s.snow * SNOW_BOUNCE), detail);
    }
    vec3 in_the_open = sky_irradiance(s.normal, s.snow);
    vec3 guess = in_the_open * (1.0 - ROOF_DIMMING * roofed_share(hit));
    vec3 irradiance = mix(guess, gathered.bounce * sky_shape(s.normal, s.snow), trust);
    return Ambient(irradiance, saturate(luminance(irradiance) / max(luminance(in_the_open), 1e-9)), occlusion);
}

vec3 diffuse_albedo(Surface s) {
    // What is neither mirrored nor lost inside snow.
    const float SNOW_DIFFUSE_SHARE = 0.94;
    return s.albedo * (1.0 - s.metallic) * mix(1.0 - DIELECTRIC_REFLECTANCE, SNOW_DIFFUSE_SHARE, s.snow);
}

vec3 head_on_reflectance(Surface s) {
    return mix(vec3(mix(DIELECTRIC_REFLECTANCE, ICE_REFLECTANCE, s.snow)), s.albedo, s.metallic);
}

// Crystals flash where the sun strikes snow, until they are much smaller than a pixel.
float sparkle_strength(Surface s, float n_dot_l, float pixel_size) {
    const float BRIGHTNESS = 5.0;
    const float GRAZING_COSINE = 0.15;
    // In metres.
    const vec2 FADING_PIXEL_SIZES = vec2(0.02, 0.12);
    if (IS_DISTANT) return 0.0;
    float strength = BRIGHTNESS * s.snow * smoothstep(0.0, GRAZING_COSINE, n_dot_l);
    return strength * (1.0 - smoothstep(FADING_PIXEL_SIZES.x, FADING_PIXEL_SIZES.y, pixel_size));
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

// The lamps are added up without shadows. The probes then tell what share of that light arrives.
vec3 light_of_lamps(Hit hit, SurfaceInput at, Surface s, vec3 to_eye, Gathered gathered) {
    // Where no probe has been, houses are taken to leave this share.
    const float TYPICAL_SHARE = 0.7;
    // A rougher surface has no highlight to speak of, and in a larger pixel, in metres, one would only twinkle.
    const float MAX_GLOSSY_ROUGHNESS = 0.6;
    const vec2 GLOSSY_PIXEL_SIZES = vec2(0.12, 0.25);
    const float NEXT_TO_NOTHING = 0.003;
    if (HAS_LAMP_SHADOWS && gathered.trust == 1.0 && luminance(gathered.lamps.rgb) < NEXT_TO_NOTHING) return vec3(0);
    float gloss = !IS_DISTANT && s.roughness < MAX_GLOSSY_ROUGHNESS ? 1.0 : 0.0;
    gloss *= 1.0 - smoothstep(GLOSSY_PIXEL_SIZES.x, GLOSSY_PIXEL_SIZES.y, hit.pixel_size);
    vec3 normal = geometric_normal(hit);
    vec3 f0 = head_on_reflectance(s);
    LampList list = lamps_near(hit.position);
    vec3 diffuse = vec3(0);
    vec3 specular = vec3(0);
    // Toward the brightest, and in w its light.
    vec4 brightest = vec4(0);
    for (uint word = list.first; word < list.end; word++) {
        Lamp lamp;
        if (!find_lamp(hit.position, normal, word, lamp)) continue;
        vec3 offset = offset_for_pixel(lamp, normal, hit.pixel_size);
        vec3 to_lamp = normalize_or(offset, UP);
        vec3 light = lamp.intensity * falloff(offset, lamp.radius);
        diffuse += light * max(dot(s.normal, to_lamp), 0.0);
        if (light.g > brightest.w) brightest = vec4(to_lamp, light.g);
        if (gloss > 0.0) {
            vec3 halfway = normalize_or(to_eye + to_lamp, s.normal);
            specular += light * specular_share(s.normal, to_eye, to_lamp, halfway, f0, s.roughness);
        }
    }
    float brightness = luminance(diffuse);
    if (!(brightness > 0.0)) return vec3(0);
    vec3 color = diffuse / brightness;
    vec3 arriving = color * (HAS_LAMP_SHADOWS ? TYPICAL_SHARE : 1.0);
    if (HAS_LAMP_SHADOWS) arriving = mix(arriving, gathered.lamps.rgb / max(gathered.lamps.a, 1e-3), gathered.trust);

    float glitter = sparkle_strength(s, dot(s.normal, brightest.xyz), at.pixel_size) * brightest.w;
    if (glitter > 0.0) glitter *= sparkle(at.position, normalize_or(to_eye + brightest.xyz, s.normal), at.pixel_size);
    // The highlight of a rough surface is so wide that it counts as diffuse.
    vec3 albedo = diffuse_albedo(s) + s.metallic * f0 * max(s.roughness - gloss, 0.0);
    return arriving * (albedo * brightness + glitter) + specular * (gloss * luminance(arriving));
}

// A smooth surface leaves what it mirrors to a ray.
vec3 light_of_surroundings(Hit hit, Surface s, vec3 to_eye, Ambient ambient, vec2 jitter, out Mirror mirror) {
    const vec2 MIRROR_ROUGHNESS = vec2(0.25, 0.4);
    // Whatever shades a surface is likely to stand in its mirror image too.
    const float MIRRORED_IN_SHADE = 0.6;
    vec3 reflectance = environment_reflectance(head_on_reflectance(s), s.roughness, abs(dot(s.normal, to_eye)));
    vec3 direction = reflect(-to_eye, s.normal);
    float traced = 0.0;
    mirror = NO_MIRROR;
    if (HAS_REFLECTIONS && !SHADES_BLENDED && hit.pixel_size < probes.max_pixel_size) {
        traced = 1.0 - smoothstep(MIRROR_ROUGHNESS.x, MIRROR_ROUGHNESS.y, s.roughness);
        traced *= saturate(max_component(reflectance) / shade.min_mirror_share - 1.0);
        traced *= saturate(2.0 - 2.0 * hit.pixel_size / probes.max_pixel_size);
    }
    if (traced > 0.0) {
        // A rough mirror smears its image, mostly toward the eye.
        vec3 normal = geometric_normal(hit);
        vec2 smear = disc_point(0, 1, jitter) * s.roughness * s.roughness;
        vec3 aside = cross(direction, normal);
        vec3 smeared = direction + normal * smear.x + aside * smear.y * dot(direction, normal);
        smeared -= 2.0 * min(dot(smeared, normal), 0.0) * normal;
        mirror = Mirror(smeared, reflectance * traced * ambient.occlusion, ambient.openness);
    }
    float unblocked = ambient.openness * mix(MIRRORED_IN_SHADE, 1.0, ambient.openness);
    vec3 mirrored = mix(mirrored_surroundings(direction) * unblocked, ambient.irradiance, s.roughness);
    // What is mirrored does not enter, so a white surface gives back just what it gets.
    vec3 diffuse = diffuse_albedo(s) * (1.0 - reflectance) / (1.0 - DIELECTRIC_REFLECTANCE);
    return (diffuse * ambient.irradiance + reflectance * mirrored * (1.0 - traced)) * ambient.occlusion;
}

// What arrives at the eye, but for the mirror image.
vec3 surface_radiance(ivec2 pixel, Hit hit, SurfaceInput at, Surface s, out Mirror mirror) {
    // In metres. So near, the air is taken to be as dark as the surface's own place.
    const vec2 INDOOR_DISTANCE = vec2(15.0, 60.0);
    const float OUTDOOR_OPENNESS = 0.15;
    vec3 to_eye = -pixel_direction(pixel);
    vec2 jitter = sampling_jitter(pixel);
    Gathered gathered = gathered_at(pixel, hit.position, geometric_normal(hit), hit.pixel_size);
    float sunlit = sunlit_share(hit, s, darkness_of(gathered), jitter);
    vec3 light = s.emissive + light_of_sun(hit, at, s, to_eye, sunlit);
    if (HAS_LAMPS) light += light_of_lamps(hit, at, s, to_eye, gathered);
    Ambient ambient = ambient_at(pixel, hit, s, gathered, jitter.yx);
    light += light_of_surroundings(hit, s, to_eye, ambient, jitter, mirror);

    float transmittance = haze_transmittance(hit.position);
    float farness = smoothstep(INDOOR_DISTANCE.x, INDOOR_DISTANCE.y, length(hit.position));
    float outdoors = saturate(ambient.openness / OUTDOOR_OPENNESS + farness);
    mirror.share *= transmittance;
    return light * transmittance + (haze_color(-to_eye) * (1.0 - transmittance) + lamp_glow_at(pixel)) * outdoors;
}

#endif
