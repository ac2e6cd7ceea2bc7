// The sky, the haze and the tone curve. Their colours for the sun's height come from src/render/sky.rs.
#ifndef SKY_GLSL
#define SKY_GLSL

#include "frame.glsl"
#include "maths.glsl"

vec3 clear_sky(vec3 direction) {
    float toward_sun = dot(direction, frame.sun) * 0.5 + 0.5, nearness = toward_sun * toward_sun;
    float low = exp2(-6.0 * max(direction.y, 0.0));
    vec3 color = mix(frame.sky.zenith, frame.sky.horizon, low);
    return color + frame.sky.glow * (nearness * nearness * low * low + 0.5 * pow(max(toward_sun, 0.0), 40.0));
}

// With the sun's disc and thin clouds. `cloudiness` runs from 0 to 1.
vec3 sky_color(vec3 direction, float cloudiness) {
    vec2 overhead = direction.xz / (max(direction.y, 0.0) + 0.12) * vec2(0.9, 1.7) + frame.time * 0.01;
    const mat2 TURN = mat2(1.9, 1.3, -1.3, 1.9);
    float billows = 0.55 * lattice_noise(overhead).x + 0.3 * lattice_noise(TURN * overhead).x
                  + 0.15 * lattice_noise(TURN * TURN * overhead).x;
    float cloud = smoothstep(0.55 - 0.5 * cloudiness, 1.0 - 0.3 * cloudiness, billows);
    cloud *= smoothstep(0.0, 0.25, direction.y);
    float on_disc = smoothstep(0.99985, 0.99995, dot(direction, frame.sun)) * step(0.0, direction.y);
    vec3 disc = frame.sky.sun_light * 8.0 * on_disc;
    vec3 cloud_color = clear_sky(vec3(direction.x, 0, direction.z)) * 0.8 + frame.sky.sun_light * 0.17;
    // Under the horizon it darkens, so that a lone snowy model stands out.
    vec3 below = mix(frame.sky.zenith, frame.sky.horizon, 0.25) * 0.55;
    return mix(mix(clear_sky(direction) + disc, below, smoothstep(0.05, 0.9, -direction.y)), cloud_color, cloud * 0.85);
}

// Haze thins out with height, so a city stays clear from above.
vec3 through_haze(vec3 color, vec3 position, vec3 direction) {
    const float HAZE_HEIGHT = 250.0;
    float from = max(frame.sky.eye_height, 0.0) / HAZE_HEIGHT;
    float to = max(frame.sky.eye_height + position.y, 0.0) / HAZE_HEIGHT;
    float mean_density = abs(to - from) > 0.01 ? (exp(-from) - exp(-to)) / (to - from) : exp(-from);
    float clearness = exp(-frame.sky.haze_density * mean_density * length(position));
    return mix(clear_sky(vec3(direction.x, min(direction.y, 0.1), direction.z)), color, clearness);
}

// A toe deepens the darks, and the shoulder rolls off so gently that sunlit snow keeps its relief.
vec3 tone_map(vec3 radiance) {
    const float TOE = 0.12, SHOULDER = 0.62;
    vec3 color = clamp(radiance * frame.sky.exposure, 0.0, 1e4);
    color *= (color + 0.35 * TOE) / (color + TOE) * (1.0 + TOE);
    float peak = largest_of(color), over = peak - SHOULDER;
    if (!(over > 0.0)) return color;
    float rolled = SHOULDER + (1.0 - SHOULDER) * over / (over + 1.0 - SHOULDER);
    return mix(color * (rolled / peak), vec3(rolled), 1.0 - 1.0 / (1.0 + 0.2 * (peak - rolled)));
}

#endif
