// The sky and the haze. Their colours for the sun's height come from src/render/light/sky.rs.
// Light is measured so that a white surface, facing it squarely, shows its value.
#ifndef SKY_GLSL
#define SKY_GLSL

#include "common/color.glsl"
#include "light/environment.glsl"
#include "world/tables.glsl"

// shared with Rust
const int CLOUD_OCTAVES = 3;
// From one octave to the next, clouds are turned and shrunk by this complex factor.
const float CLOUD_TURN_REAL = 1.9;
const float CLOUD_TURN_IMAGINARY = 1.3;

// How far one octave has drifted. After years, a float alone could not tell one cell from the next.
struct CloudDrift {
    uvec2 whole_cells;
    vec2 fraction;
};

layout(set = PASS_SET) uniform SkyBlock {
    vec3 sun_light; // or the moon's
    float haze_density; // per metre, at the foot of the scene
    vec3 zenith;
    float eye_height; // above the foot of the scene
    vec3 horizon;
    float exposure;
    vec3 glow; // of the horizon, toward the sun
    float cloudiness; // from 0 to 1
    vec3 from_above; // the light from the whole sky
    float overcast; // from 0 to 1
    vec3 from_below; // and from the ground
    float night; // from 0 to 1, as lamps and windows come on
    vec3 toward_sun; // also after it has set
    float lamp_scale; // the light of one candela at a metre
    vec3 sideways_x; // how an environment's light grows as a normal leans along x
    float environment_turn; // a share of a full one
    vec3 sideways_z;
    float moonlight; // from 0 to 1, as the moon and the stars come out
    CloudDrift cloud_drifts[CLOUD_OCTAVES];
} sky;
// end of shared

vec3 clear_sky(vec3 direction) {
    const float HORIZON_FALLOFF = 6.0;
    const float HALO_SHARPNESS = 40.0;
    float toward_sun = dot(direction, sky.toward_sun) * 0.5 + 0.5;
    float lowness = exp2(-HORIZON_FALLOFF * max(direction.y, 0.0));
    float near_sunset = toward_sun * toward_sun * lowness;
    float halo = 0.5 * pow(max(toward_sun, 0.0), HALO_SHARPNESS);
    return mix(sky.zenith, sky.horizon, lowness) + sky.glow * (near_sunset * near_sunset + halo);
}

float cloud_octave(vec2 position, int octave) {
    CloudDrift drift = sky.cloud_drifts[octave];
    return value_noise(position + drift.fraction, drift.whole_cells).x;
}

// How thick the clouds are in a direction, from 0 to 1.
float cloud_billows(vec3 direction) {
    const mat2 TURN = mat2(CLOUD_TURN_REAL, CLOUD_TURN_IMAGINARY, -CLOUD_TURN_IMAGINARY, CLOUD_TURN_REAL);
    const vec2 STRETCH = vec2(0.9, 1.7);
    // As on a dome, clouds do not shrink to nothing at the horizon.
    const float CURVATURE = 0.12;
    vec2 overhead = direction.xz / (max(direction.y, 0.0) + CURVATURE) * STRETCH;
    return 0.55 * cloud_octave(overhead, 0) + 0.3 * cloud_octave(TURN * overhead, 1)
         + 0.15 * cloud_octave(TURN * TURN * overhead, 2);
}

// The disc of the sun, or at night that of the moon, which has dark seas.
vec3 sun_disc(vec3 direction) {
    const float SUN_BRIGHTNESS = 8.0;
    const float MOON_BRIGHTNESS = 30.0;
    const float OUTER_COSINE = 0.99985;
    const float INNER_COSINE = 0.99995;
    const float MOON_INNER_COSINE = 0.99987;
    const float SEA_FREQUENCY = 110.0;
    float cosine = dot(direction, frame.sun);
    if (cosine < OUTER_COSINE || direction.y < 0.0) return vec3(0);
    float on_sun = smoothstep(OUTER_COSINE, INNER_COSINE, cosine);
    if (sky.moonlight == 0.0) return sky.sun_light * SUN_BRIGHTNESS * on_sun;
    float seas = mix(0.45, 1.0, value_noise(vec2(direction.x + direction.z, direction.y) * SEA_FREQUENCY).x);
    float on_disc = smoothstep(OUTER_COSINE, MOON_INNER_COSINE, cosine);
    return vec3(luminance(sky.sun_light) * MOON_BRIGHTNESS * seas * on_disc);
}

// At most one in each cell of a grid. Few are bright.
float stars(vec3 direction) {
    const float CELLS = 130.0;
    const float RADIUS_IN_CELLS = 0.13;
    const float BRIGHTEST = 0.7;
    const float RARITY_EXPONENT = 14.0;
    if (sky.moonlight == 0.0) return 0.0;
    vec3 place = direction * CELLS;
    vec3 random = random_fractions(uvec3(ivec3(floor(place))));
    float spot = saturate(1.0 - distance(fract(place), 0.25 + 0.5 * random) / RADIUS_IN_CELLS);
    float brightness = sky.moonlight * BRIGHTEST * spot * pow(fract(random.x * 91.0), RARITY_EXPONENT);
    float above_horizon = smoothstep(0.05, 0.4, direction.y);
    return brightness * above_horizon;
}

// What lies between the eye and things far away.
vec3 haze_color(vec3 direction) {
    if (HAS_ENVIRONMENT) return sky.horizon;
    return clear_sky(vec3(direction.x, min(direction.y, 0.1), direction.z));
}

// Lays the clouds over `behind`, the colour of the sky without them.
vec3 with_clouds(vec3 behind, vec3 direction) {
    const float CLOUD_OPACITY = 0.85;
    // In a closed deck, thick parts are this much darker than thin ones.
    const float DECK_CONTRAST = 0.45;
    // In metres.
    const float DECK_HEIGHT = 300.0;
    float billows = cloud_billows(direction);
    float cover = smoothstep(0.55 - 0.5 * sky.cloudiness, 1.0 - 0.3 * sky.cloudiness, billows);
    float above_horizon = smoothstep(0.0, 0.25, direction.y);
    vec3 cloud_color = clear_sky(vec3(direction.x, 0, direction.z)) * 0.8 + sky.sun_light * 0.17;
    vec3 broken = mix(behind, cloud_color, cover * above_horizon * CLOUD_OPACITY);
    float through_fog = exp(-sky.haze_density * DECK_HEIGHT / max(direction.y, 0.01));
    vec3 deck = clear_sky(direction) * (1.0 + DECK_CONTRAST * (0.5 - billows) * above_horizon * through_fog);
    return mix(broken, deck, sky.overcast);
}

// What the camera sees where nothing is.
vec3 sky_radiance(vec3 direction) {
    if (HAS_ENVIRONMENT) return sample_environment(environment_picture, direction, sky.environment_turn);
    // Under the horizon it darkens, so that a lone snowy model stands out.
    vec3 below = mix(sky.zenith, sky.horizon, 0.25) * 0.55;
    vec3 above = with_clouds(clear_sky(direction) + sun_disc(direction) + stars(direction), direction);
    return mix(above, below, smoothstep(0.05, 0.9, -direction.y));
}

// The share of light that gets from `position` to the eye. Haze thins out with height, so a city stays
// clear from above.
float haze_transmittance(vec3 position) {
    const float SCALE_HEIGHT = 250.0;
    float start = max(sky.eye_height, 0.0) / SCALE_HEIGHT;
    float end = max(sky.eye_height + position.y, 0.0) / SCALE_HEIGHT;
    bool is_level = abs(end - start) <= 0.01;
    float mean_density = is_level ? exp(-start) : (exp(-start) - exp(-end)) / (end - start);
    return exp(-sky.haze_density * mean_density * length(position));
}

// The light that the sky and the ground give to a surface with nothing around it.
vec3 sky_irradiance(vec3 normal, float snow_cover) {
    vec3 even = mix(sky.from_below, sky.from_above, normal.y * 0.5 + 0.5);
    if (HAS_ENVIRONMENT) return max(even + sky.sideways_x * normal.x + sky.sideways_z * normal.z, 0.0);
    float toward_sun = dot(normal.xz, frame.sun.xz);
    vec3 of_glow = sky.glow * 0.12 * max(dot(normal.xz, sky.toward_sun.xz) + 0.3, 0.0);
    // The sky is brighter on the sun's side, which is all that shows the relief of snow in the shade.
    float sunny_side_gain = 0.15 + 0.5 * snow_cover * normal.y;
    return (even + of_glow) * (1.0 + sunny_side_gain * toward_sun);
}

// That light over its mean. Probes keep their light without this factor, so blurring them leaves bumps their shading.
float sky_shape(vec3 normal, float snow_cover) {
    const float MIN_SHAPE = 0.25;
    const float NO_LIGHT = 1e-9;
    float mean = luminance(sky.from_above + sky.from_below) / 2.0;
    return max((luminance(sky_irradiance(normal, snow_cover)) + NO_LIGHT) / (mean + NO_LIGHT), MIN_SHAPE);
}

// What a ray that leaves the world finds, but for the sun. Under the horizon, the land goes on.
vec3 sky_light(vec3 direction) {
    // Thin clouds whiten the blue.
    const float CLEAR_SHARE = 0.35;
    if (HAS_ENVIRONMENT) return sample_environment(environment_light, direction, sky.environment_turn);
    vec3 above = mix(sky.from_above, clear_sky(direction), CLEAR_SHARE);
    return mix(sky.from_below, above, smoothstep(-0.1, 0.05, direction.y));
}

// What a blurred mirror would show in this direction, with nothing around it.
vec3 mirrored_surroundings(vec3 direction) {
    if (HAS_ENVIRONMENT) return sky_light(direction);
    return mix(sky.from_below, clear_sky(direction), smoothstep(-0.15, 0.05, direction.y));
}

// The same for a sharp one. The sun is left to shading.
vec3 mirrored_sky(vec3 direction) {
    vec3 blurred = mirrored_surroundings(direction);
    if (HAS_ENVIRONMENT) return min(sky_radiance(direction), 4.0 * blurred);
    return direction.y > 0.05 ? with_clouds(blurred, direction) : blurred;
}

vec3 emission_of(MaterialRow material) {
    return material.emissive * (IS_FULL && (material.flags & MATERIAL_NIGHT_ONLY) != 0 ? sky.night : 1.0);
}

#endif
