// What a track does at a point. Lengths are in metres.
#ifndef SHAPING_TRACKS_GLSL
#define SHAPING_TRACKS_GLSL

#include "snow/shaping/tree.glsl"

// shared with Rust
// From the middle of a track to the outside of its lips.
const float FEET_REACH = 0.35;
const float TYRES_REACH = 1.1;
const float SLEDGE_REACH = 0.4;
// end of shared

struct TrackEffect {
    float pressure; // from 0 to 1
    float lip; // likewise
    float clearance; // from where either changes
};

float grown_length(ShaperRow track) {
    precise float age = (frame.shaping.time.x - track.start.x) + (frame.shaping.time.y - track.start.y);
    return track.speed > 0.0 ? min(age * track.speed, track.path_length) : track.path_length;
}

// `outside` is the distance from the mark's edge, which is twice `half_width` from the other.
TrackEffect effect_of_mark(float outside, float half_width, float softness, float lip_width) {
    float pressure = soft_band(outside + half_width, half_width, softness);
    return TrackEffect(pressure, bump(outside / lip_width), outside - lip_width);
}

TrackEffect effect_of_feet(Bearing bearing, float grown, float blur) {
    const float STRIDE = 0.7;
    const float HALF_STRADDLE = 0.085;
    const float HALF_SOLE = 0.095; // from the middle of the heel to that of the toes
    const vec2 HEEL_AND_TOE_RADII = vec2(0.055, 0.07);
    const float TOE_OUT = 0.12;
    const float WALL = 0.022;
    const float LIP_WIDTH = 0.11;
    // The heel slides in, so the wall behind it is this much softer.
    const float HEEL_DRAG = 0.3;
    float steps = floor(bearing.along / STRIDE);
    float middle = (steps + 0.5) * STRIDE;
    if (middle < 0.0 || middle > grown) return TrackEffect(0.0, 0.0, bearing.distance - FEET_REACH);

    float side = mod(steps, 2.0) * 2.0 - 1.0;
    // No two steps are quite alike.
    float sway = fract(steps * 0.618) - 0.5;
    vec2 on_sole = vec2(bearing.along - middle, bearing.across * side - HALF_STRADDLE);
    on_sole.y -= on_sole.x * TOE_OUT * (1.0 + sway) + 0.03 * sway;
    float to_toes = clamp(on_sole.x / HALF_SOLE, -1.0, 1.0);
    float radius = mix(HEEL_AND_TOE_RADII.x, HEEL_AND_TOE_RADII.y, to_toes * 0.5 + 0.5);
    float outside = distance(on_sole, vec2(to_toes * HALF_SOLE, 0)) - radius;
    float behind_heel = max(-on_sole.x - HALF_SOLE, 0.0);
    return effect_of_mark(outside, radius, max(WALL + HEEL_DRAG * behind_heel, blur), LIP_WIDTH);
}

struct Ruts {
    float half_gauge;
    float half_width;
    float wall;
    float lip_width;
    float tread; // the share of the pressure that it lifts
};

const Ruts TYRE_RUTS = Ruts(0.75, 0.125, 0.035, 0.2, 0.07);
const Ruts SLEDGE_RUTS = Ruts(0.25, 0.035, 0.02, 0.1, 0.0);

TrackEffect effect_of_ruts(Ruts ruts, Bearing bearing, float grown, float blur) {
    const float TREAD_PITCH = 0.08;
    float from_rut = abs(bearing.distance - ruts.half_gauge);
    vec2 beyond = vec2(from_rut, max(-bearing.along, bearing.along - grown) + ruts.half_width);
    float outside = length(max(beyond, 0.0)) - ruts.half_width;
    if (grown <= 0.0) outside = TYRES_REACH;
    TrackEffect effect = effect_of_mark(outside, ruts.half_width, max(ruts.wall, blur), ruts.lip_width);
    float chevrons = bump(fract((bearing.along + 0.6 * from_rut) / TREAD_PITCH));
    effect.pressure *= 1.0 - ruts.tread * chevrons * (1.0 - saturate(4.0 * blur / TREAD_PITCH));
    return effect;
}

TrackEffect effect_of_track(ShaperRow track, Bearing bearing, float blur) {
    if (track.kind == SHAPER_FEET) return effect_of_feet(bearing, grown_length(track), blur);
    return effect_of_ruts(track.kind == SHAPER_TYRES ? TYRE_RUTS : SLEDGE_RUTS, bearing, grown_length(track), blur);
}

#endif
