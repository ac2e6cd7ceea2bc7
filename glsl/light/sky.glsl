// The sky and the haze. Their colours for the sun's height come from src/render/light/sky.rs.
// Light is measured so that a white surface, facing it squarely, shows its value.
#ifndef SKY_GLSL
#define SKY_GLSL

#include "common/frame.glsl"
#include "common/noise.glsl"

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
    vec3 sun_light;
    float haze_density; // per metre, at the foot of the scene
    vec3 zenith;
    float eye_height; // above the foot of the scene
    vec3 horizon;
    float exposure;
    vec3 glow; // of the horizon, toward the sun
    float cloudiness; // from 0 to 1
    vec3 from_above; // the light from the whole sky
    vec3 from_below; // and from the ground
    CloudDrift cloud_drifts[CLOUD_OCTAVES];
} sky;
// end of shared

vec3 clear_sky(vec3 direction) {
    const float HORIZON_FALLOFF = 6.0;
    const float HALO_SHARPNESS = 40.0;
    float toward_sun = dot(direction, frame.sun) * 0.5 + 0.5;
    float lowness = exp2(-HORIZON_FALLOFF * max(direction.y, 0.0));
    float near_sunset = toward_sun * toward_sun * lowness;
    float halo = 0.5 * pow(max(toward_sun, 0.0), HALO_SHARPNESS);
    return mix(sky.zenith, sky.horizon, lowness) + sky.glow * (near_sunset * near_sunset + halo);
}

float cloud_octave(vec2 position, int octave) {
    CloudDrift drift = sky.cloud_drifts[octave];
    return value_noise(position + drift.fraction, drift.whole_cells).x;
}

// From 0 to 1.
float cloud_cover(vec3 direction) {
    const mat2 TURN = mat2(CLOUD_TURN_REAL, CLOUD_TURN_IMAGINARY, -CLOUD_TURN_IMAGINARY, CLOUD_TURN_REAL);
    const vec2 STRETCH = vec2(0.9, 1.7);
    // As on a dome, clouds do not shrink to nothing at the horizon.
    const float CURVATURE = 0.12;
    vec2 overhead = direction.xz / (max(direction.y, 0.0) + CURVATURE) * STRETCH;
    float billows = 0.55 * cloud_octave(overhead, 0) + 0.3 * cloud_octave(TURN * overhead, 1)
                  + 0.15 * cloud_octave(TURN * TURN * overhead, 2);
    float cover = smoothstep(0.55 - 0.5 * sky.cloudiness, 1.0 - 0.3 * sky.cloudiness, billows);
    return cover * smoothstep(0.0, 0.25, direction.y);
}

vec3 sun_disc(vec3 direction) {
    const float BRIGHTNESS = 8.0;
    const float OUTER_COSINE = 0.99985;
    const float INNER_COSINE = 0.99995;
    float on_disc = smoothstep(OUTER_COSINE, INNER_COSINE, dot(direction, frame.sun));
    return sky.sun_light * BRIGHTNESS * on_disc * step(0.0, direction.y);
}

// With the sun's disc and thin clouds.
vec3 sky_radiance(vec3 direction) {
    const float CLOUD_OPACITY = 0.85;
    // Under the horizon it darkens, so that a lone snowy model stands out.
    vec3 below = mix(sky.zenith, sky.horizon, 0.25) * 0.55;
    vec3 behind_clouds = mix(clear_sky(direction) + sun_disc(direction), below, smoothstep(0.05, 0.9, -direction.y));
    vec3 cloud_color = clear_sky(vec3(direction.x, 0, direction.z)) * 0.8 + sky.sun_light * 0.17;
    return mix(behind_clouds, cloud_color, cloud_cover(direction) * CLOUD_OPACITY);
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

// `direction` is from the eye to `position`.
vec3 through_haze(vec3 radiance, vec3 position, vec3 direction) {
    vec3 haze_color = clear_sky(vec3(direction.x, min(direction.y, 0.1), direction.z));
    return mix(haze_color, radiance, haze_transmittance(position));
}

// The light that the sky and the ground give to a surface with nothing around it.
vec3 sky_irradiance(vec3 normal, float snow_cover) {
    float toward_sun = dot(normal.xz, frame.sun.xz);
    vec3 even = mix(sky.from_below, sky.from_above, normal.y * 0.5 + 0.5);
    vec3 of_glow = sky.glow * 0.12 * max(toward_sun + 0.3, 0.0);
    // The sky is brighter on the sun's side, which is all that shows the relief of snow in the shade.
    float sunny_side_gain = 0.15 + 0.5 * snow_cover * normal.y;
    return (even + of_glow) * (1.0 + sunny_side_gain * toward_sun);
}

// What a mirror would show in this direction, with nothing around it.
vec3 mirrored_surroundings(vec3 direction) {
    return mix(sky.from_below, clear_sky(direction), smoothstep(-0.15, 0.05, direction.y));
}

#endif
