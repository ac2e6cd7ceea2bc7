// Finds the lamps that reach a point. A grid over the land lists them for each of its squares.
#ifndef LAMPS_GLSL
#define LAMPS_GLSL

#include "common/color.glsl"
#include "light/sky.glsl"

// shared with Rust
struct LampRow {
    vec3 position;
    float per_range_squared; // 0 if it reaches everywhere
    vec3 intensity; // in candela
    uint radius_and_night_only; // two 16-bit floats
    vec3 spot_axis; // scaled so that the cosine from it, plus the offset, rises from 0 to 1 across the cone's edge
    float spot_offset;
};
// end of shared

// The rows, then where each square's list starts, and then the lists.
DECLARE_PASS_QUADS(lamp)

uint lamp_word(uint index) { return word_in_quad(lamp_quad(index / 4), index); }

LampRow load_lamp_row(uint index) { READ_LampRow(lamp_quad, index) }

// Words that each name a lamp.
struct LampList {
    uint first;
    uint end;
};

// A point beside the grid takes the nearest square.
LampList lamps_near(vec3 position) {
    if (!HAS_LAMPS) return LampList(0, 0);
    vec2 place = (position.xz + frame.camera.eye.xz - frame.lamps.corner) / frame.lamps.square_side;
    ivec2 square = ivec2(clamp(place, vec2(0), vec2(frame.lamps.size - 1)));
    uint start = frame.lamps.first_start + uint(square.y * frame.lamps.size.x + square.x);
    return LampList(lamp_word(start), lamp_word(start + 1));
}

// One lamp, as seen from a point.
struct Lamp {
    vec3 offset; // from the point to the lamp
    vec3 intensity; // toward the point: a white surface that faces it from a metre away shows this
    float radius;
};

// False if the point is out of its range, or is on a surface that is turned away. `normal` is zero in the air.
bool find_lamp(vec3 position, vec3 normal, uint list_word, out Lamp lamp) {
    LampRow row = load_lamp_row(lamp_word(list_word));
    vec3 offset = relative_to(frame.camera, row.position) - position;
    float range_share_squared = dot(offset, offset) * row.per_range_squared;
    if (range_share_squared >= 1.0 || dot(offset, normal) < 0.0) return false;
    // Its light fades out toward the end of its range (Karis 2013).
    float fade = 1.0 - range_share_squared * range_share_squared;
    if (HAS_SPOTS) fade *= saturate(row.spot_offset - dot(row.spot_axis, normalize_or(offset, UP)));
    vec2 radius_and_night_only = unpackHalf2x16(row.radius_and_night_only);
    float scale = sky.lamp_scale * mix(1.0, sky.night, radius_and_night_only.y);
    lamp = Lamp(offset, row.intensity * (scale * fade * fade), radius_and_night_only.x);
    return true;
}

// A pixel that is larger than a lamp's pool of light gets the same light from a higher lamp, without twinkling.
vec3 offset_for_pixel(Lamp lamp, vec3 normal, float pixel_size) {
    // In metres.
    const float SHARP_PIXEL_SIZE = 0.5;
    return lamp.offset + normal * max(pixel_size - SHARP_PIXEL_SIZE, 0.0);
}

// The inverse square law. Within its own housing a lamp gets no brighter.
float falloff(vec3 offset, float radius) {
    const float MIN_DISTANCE = 0.01;
    return 1.0 / max(dot(offset, offset), max(radius * radius, MIN_DISTANCE * MIN_DISTANCE));
}

struct LampChoice {
    vec3 light; // of all the lamps, if they were as this one
    vec3 direction;
    float max_t; // how far a shadow ray goes: up to its housing
};

// Picks one lamp for a shadow ray, the likelier the more light it gives a matte surface (a weighted reservoir).
LampChoice choose_lamp(vec3 position, vec3 normal, float pixel_size, float random) {
    LampList list = lamps_near(position);
    float total = 0.0;
    Lamp chosen = Lamp(UP, vec3(0), 0.0);
    for (uint word = list.first; word < list.end; word++) {
        Lamp lamp;
        if (!find_lamp(position, normal, word, lamp)) continue;
        vec3 offset = offset_for_pixel(lamp, normal, pixel_size);
        float weight = luminance(lamp.intensity) * falloff(offset, lamp.radius) * dot(normal, normalize_or(offset, UP));
        if (!(weight > 0.0)) continue;
        total += weight;
        // Stretched back to run from 0 to 1, the same random number serves for the next choice.
        float chance = weight / total;
        if (random < chance) chosen = lamp;
        random = min(random < chance ? random / chance : (random - chance) / (1.0 - chance), 0.999999);
    }
    vec3 light = total > 0.0 ? chosen.intensity * (total / luminance(chosen.intensity)) : vec3(0);
    return LampChoice(light, normalize_or(chosen.offset, UP), max(length(chosen.offset) - chosen.radius, 0.0));
}

#endif
