// `full` shading: glTF's metallic-roughness model under sun and sky, and what sets snow apart.
// Light is measured so that white, facing it squarely, shows its value.
#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL

#include "shadows.glsl"
#include "sky.glsl"
#include "surface.glsl"

// GGX with Smith's height-correlated shadowing, times pi and the light's cosine.
float highlight(vec3 normal, vec3 to_eye, vec3 halfway, float roughness) {
    float a = max(roughness * roughness, 0.012), a2 = a * a;
    float nl = max(dot(normal, frame.sun), 0.0), nv = abs(dot(normal, to_eye)) + 1e-4, nh = dot(normal, halfway);
    float spread = nh * nh * (a2 - 1.0) + 1.0;
    return a2 / (spread * spread) * 0.5 / mix(2.0 * nl * nv, nl + nv, a) * nl;
}

// The share of the sky that a surface mirrors (Karis 2014).
vec3 sky_reflectance(vec3 head_on, float roughness, float nv) {
    vec4 r = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    vec2 terms = vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * nv)) * r.x + r.y) + r.zw;
    return head_on * terms.x + terms.y;
}

// Crystals sit in a grid that is fixed in the world, so they stay put as the camera moves. The grid's
// size follows the pixel's, in octaves that fade into each other (Bowles and Wang 2015).
float sparkle(vec3 world, vec3 halfway, float pixel_size) {
    float octave = log2(max(pixel_size, 0.0007) * 3.0), glint = 0.0;
    for (int i = 0; i < 2; i++) {
        float level = floor(octave) + float(i);
        vec3 place = world * exp2(-level), cell = floor(place);
        vec3 chance = random_fractions(uvec3(ivec3(cell) + int(level) * 977));
        vec3 crystal = 0.3 + 0.4 * fract(chance * 57.0);
        float spot = max(1.0 - distance(place - cell, crystal) * exp2(level - octave) * 2.6, 0.0);
        float aim = smoothstep(0.93, 0.985, dot(normalize(chance - 0.5 + 1e-5), halfway));
        glint += spot * aim * (1.0 - abs(octave - level));
    }
    return glint;
}

vec3 light_surface(ivec2 pixel, Hit hit, SurfaceInput at, Surface s) {
    vec3 to_eye = -normalize(ray_through(frame.views[0], vec2(pixel) + 0.5).direction);
    vec3 halfway = unit_or(to_eye + frame.sun, s.normal);
    vec2 jitter = sampling_jitter(pixel);

    // The sun's maps hold the whole shell of a snow cap, which must not shade what lies a little lower.
    vec3 face = hit.is_snow_body ? at.snow_normal : hit.face;
    float below_shell = 0.0;
    if (SNOW_MODEL == SNOW_NATURAL) {
        float lying = at.material.snow * at.weather.openness * smoothstep(0.45, 0.53, face.y);
        float shell = settled_depth() * sun_shell_factor(0.0) * lying;
        below_shell = hit.is_snow_body ? hit.body.below_shell : shell;
    }
    float sunward = s.translucency > 0.0 && dot(face, frame.sun) < 0.0 ? -1.0 : 1.0;
    float nl = dot(s.normal, frame.sun), sunlit = 0.0;
    if (nl * sunward > -0.25 * s.snow) {
        sunlit = sun_visibility(hit.position + vec3(0, below_shell, 0), face * sunward, hit.pixel_size, jitter);
    }
    float open = ambient_visibility(pixel, hit.position, face, hit.pixel_size, jitter.yx) * s.occlusion;
    // What keeps snow off keeps off much of the sky too.
    open *= 1.0 - 0.4 * at.weather.covered * smoothstep(0.5, 0.9, hit.face.y) * (1.0 - snow.wind);
    // Bright surfaces light their own corners.
    open = mix(open, sqrt(open), s.snow * 0.6);

    // Light spreads inside snow and comes out past the terminator, with less red left in it.
    vec3 wrap = s.snow * vec3(0.10, 0.15, 0.22);
    vec3 sun_share = max(nl + wrap, 0.0) / (1.0 + wrap) + s.translucency * max(-nl, 0.0);
    vec3 sky_light = mix(frame.sky.from_below, frame.sky.from_above, s.normal.y * 0.5 + 0.5)
                   + frame.sky.glow * 0.12 * max(dot(s.normal.xz, frame.sun.xz) + 0.3, 0.0);
    // The sky is brighter on the sun's side, which is all that shows the relief of snow in the shade.
    sky_light *= 1.0 + (0.15 + 0.5 * s.snow * s.normal.y) * dot(s.normal.xz, frame.sun.xz);
    vec3 head_on = mix(vec3(0.04 - 0.02 * s.snow), s.albedo, s.metallic);
    vec3 diffuse = s.albedo * (1.0 - s.metallic) * (0.96 - 0.06 * s.snow);
    vec3 radiance = diffuse * (frame.sky.sun_light * sun_share * sunlit + sky_light * open);

    vec3 fresnel = mix(head_on, vec3(1), pow(clamp(1.0 - dot(to_eye, halfway), 0.0, 1.0), 5.0));
    float glitter = 5.0 * s.snow * smoothstep(0.0, 0.15, nl) * (1.0 - smoothstep(0.02, 0.12, hit.pixel_size));
    if (glitter * sunlit > 0.0) glitter *= sparkle(at.position, halfway, hit.pixel_size);
    radiance += frame.sky.sun_light * sunlit * (fresnel * highlight(s.normal, to_eye, halfway, s.roughness) + glitter);
    vec3 mirrored = reflect(-to_eye, s.normal);
    vec3 surroundings = mix(frame.sky.from_below, clear_sky(mirrored), smoothstep(-0.15, 0.05, mirrored.y));
    // Whatever shades a surface is likely to stand in its mirror image too.
    surroundings *= mix(0.45, 1.0, sunlit) * (1.0 - 0.7 * at.weather.covered * smoothstep(0.5, 0.9, hit.face.y));
    vec3 reflectance = sky_reflectance(head_on, s.roughness, abs(dot(s.normal, to_eye)));
    radiance += mix(surroundings, sky_light, s.roughness) * reflectance * open;
    return through_haze(radiance + s.emissive, hit.position, -to_eye);
}

#endif
