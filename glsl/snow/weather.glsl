// What the weather does at a point, whatever its material. The snow's body and its shading both ask this,
// so they agree.
#ifndef WEATHER_GLSL
#define WEATHER_GLSL

#include "snow_formulas.glsl"
#include "snow/shelter.glsl"

// All from 0 to 1.
struct Weather {
    Shelter shelter;
    float pattern; // where first snow settles last, and a thaw bites first
    float grip; // how well snow stays on the slope
    float openness; // to falling snow
    float unmelted;
};

const float EVEN_PATTERN = 0.5;
const Weather FULLY_SNOWED = Weather(IN_THE_OPEN, EVEN_PATTERN, 1.0, 1.0, 1.0);
const Weather TOO_STEEP = Weather(IN_THE_OPEN, EVEN_PATTERN, 0.0, 1.0, 1.0);

// Patterns lie level. Shearing them by this much for each metre of height keeps floors from looking alike.
const vec2 PATTERN_SHEAR = vec2(0.12, 0.16);

// Three octaves of noise. Detail under `blur` metres is left out.
float snow_pattern(vec3 world, vec3 face_normal, float blur) {
    const vec3 FREQUENCIES = vec3(0.37, 1.9, 8.3);
    const vec3 AMPLITUDES = vec3(0.75, 0.5, 0.3);
    const mat2 TURN = mat2(0.8, 0.6, -0.6, 0.8);
    // Seen from above, a wall would be a line, so its pattern is tipped over.
    const float WALL_NORMAL_Y = 0.35;
    vec2 wall_shear = abs(face_normal.x) > abs(face_normal.z) ? vec2(1, 0) : vec2(0, 1);
    vec2 plan = world.xz + world.y * (face_normal.y >= WALL_NORMAL_Y ? PATTERN_SHEAR : wall_shear);

    vec3 sharpness = clamp(2.0 - 2.0 * blur * FREQUENCIES, 0.0, 1.0);
    vec3 octaves = vec3(EVEN_PATTERN);
    if (sharpness.x > 0.0) octaves.x = value_noise(plan * FREQUENCIES.x).x;
    if (sharpness.y > 0.0) octaves.y = value_noise(TURN * plan * FREQUENCIES.y).x;
    if (sharpness.z > 0.0) octaves.z = value_noise(plan * TURN * FREQUENCIES.z).x;
    return saturate(EVEN_PATTERN + dot((octaves - EVEN_PATTERN) * sharpness, AMPLITUDES));
}

// The share of the sun's warmth that a point gets.
float melting_sunlight(vec3 position, vec3 face_normal, vec3 normal) {
    float facing = smoothstep(0.0, 0.8, dot(normal, frame.sun));
    float daylight = smoothstep(-0.05, 0.05, frame.sun.y);
    return facing * daylight * (1.0 - shelter_in_map(MELT_MAP, position, face_normal, 0).covered);
}

// A wall hides half of the surroundings at its foot, yet snow reaches it. The ragged fringe lies further in.
float openness_under(Shelter shelter, float pattern) {
    const float OPEN_AT_A_WALL = 0.48;
    float fringe = smoothstep(0.0, OPEN_AT_A_WALL, 1.0 - shelter.covered);
    return pow(fringe + 1e-12, 0.35 + 0.6 * pattern);
}

// `face_normal` is the triangle's own, and `normal` the smooth one.
Weather weather_at(vec3 position, vec3 face_normal, vec3 normal, float blur) {
    // Smooth normals round off the snow line, but must not move it from a roof onto a wall.
    const float MAX_ROUNDING = 0.06;
    normal.y = clamp(normal.y, face_normal.y - MAX_ROUNDING, face_normal.y + MAX_ROUNDING);
    // Snow that only grazes a surface, or comes from behind it, does not land on it.
    float landing = smoothstep(-0.05, 0.1, dot(face_normal, snow.direction));

    Weather weather;
    weather.grip = snow_natural_grip(snow.direction, normal) * landing;
    if (weather.grip <= 0.0) return TOO_STEEP;
    weather.shelter = shelter_from_snowfall(position, face_normal);

    // Deep snow in the open hides the pattern, and that is most snow.
    const float CLOSED_COVER_DEPTH = 0.1;
    bool is_patchy =
        snow.depth < CLOSED_COVER_DEPTH || IS_MELTING || weather.grip < 1.0 || weather.shelter.covered > 0.5;
    weather.pattern = EVEN_PATTERN;
    if (is_patchy) weather.pattern = snow_pattern(position + frame.world_from_relative, face_normal, blur);

    weather.unmelted = 1.0;
    if (IS_MELTING) {
        float sunlight = melting_sunlight(position, face_normal, normal);
        weather.unmelted = snow_natural_thaw(snow.melt, sunlight, normal.y, weather.pattern);
    }
    weather.openness = openness_under(weather.shelter, weather.pattern);
    return weather;
}

// The share of its full height that the snow reaches, but for shelter.
float risen_share(Weather weather) {
    return snow_natural_body(snow.depth, weather.grip * weather.unmelted, weather.pattern);
}

#endif
