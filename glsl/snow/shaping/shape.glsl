// What zones, tracks and pressed marks make of the snow at a point. The blanket's nodes, the pixels between them,
// caps, colour and queries all ask this.
#ifndef SHAPING_SHAPE_GLSL
#define SHAPING_SHAPE_GLSL

#include "common/noise.glsl"
#include "snow/shaping/presses.glsl"
#include "snow/shaping/tracks.glsl"
#include "snow/shaping/zones.glsl"

// A point of a surface that snow lies on.
struct Spot {
    Plan plan;
    vec2 heights; // the scene's y of the surface is between these
    bool is_lowest_floor;
    float blur; // finer shapes are smoothed away
};

Spot spot_at(vec3 relative, bool is_lowest_floor, float blur) {
    return Spot(plan_of(relative), vec2(relative.y + frame.camera.eye.y), is_lowest_floor, blur);
}

struct Shaped {
    float thickness;
    float packing; // 1 where it is trodden, and negative where it is heaped up
    float clearance; // how far off the nearest edge or mark is; sure only up to MAX_SHAPING_BLUR
};

// In metres.
const float MIN_SHAPING_BLUR = 0.002;
const float FAR_FROM_SHAPES = 1e9;
// What is trodden keeps this share of its thickness.
const float PACKED_SHARE = 0.3;

// The sum of a leaf's zones and tracks.
struct Effects {
    float scale;
    float bank; // in depths
    float bank_spread; // its width in metres, over its height in depths
    float snow_by_bank; // of that bank's zone
    TrackEffect tracks;
};

void add_zone(inout Effects sum, ShaperRow zone, ZoneEffect effect) {
    sum.scale = mix(sum.scale, zone.snow, effect.inside);
    sum.bank *= 1.0 - effect.inside;
    if (effect.bank * zone.bank_height > sum.bank) {
        sum.bank = effect.bank * zone.bank_height;
        sum.bank_spread = zone.bank_width / zone.bank_height;
        sum.snow_by_bank = zone.snow;
    }
    sum.tracks.clearance = min(sum.tracks.clearance, effect.clearance);
}

void add_track(inout TrackEffect sum, TrackEffect effect) {
    sum.pressure = max(sum.pressure, effect.pressure);
    sum.lip = max(sum.lip, effect.lip);
    sum.clearance = min(sum.clearance, effect.clearance);
}

// Walks the runs of a leaf, each of which is followed by its edges.
Effects effects_in(Leaf leaf, Spot spot) {
    Effects sum = Effects(1.0, 0.0, 0.0, 0.0, TrackEffect(0.0, 0.0, FAR_FROM_SHAPES));
    for (uint index = leaf.first_run; index != 0;) {
        EdgeRunRow run = load_edge_run(index);
        ShaperRow shaper = load_shaper(run.shaper);
        bool is_at_height = spot.heights.y >= shaper.lowest && spot.heights.x <= shaper.highest;
        if (is_at_height && (spot.is_lowest_floor || shaper.wants_lowest_floor == 0)) {
            Bearing bearing = find_bearing(run, index + 1, leaf.point);
            bool is_mask = HAS_MASKS && shaper.kind == SHAPER_MASK;
            if (shaper.kind >= SHAPER_FEET) add_track(sum.tracks, effect_of_track(shaper, bearing, spot.blur));
            else if (!is_mask) add_zone(sum, shaper, effect_of_outline(shaper, bearing, spot.blur));
            else add_zone(sum, shaper, effect_of_mask(shaper, load_edge(index + 1), leaf.point, spot.blur));
        }
        index = (run.flags & RUN_IS_LAST) != 0 ? 0 : index + 1 + run.edge_count;
    }
    return sum;
}

// No bank lies across another street. What a plough throws up is lumpy, and slides off a bank that gets too steep.
float bank_share(Effects sum, vec2 place, float blur, float thickness) {
    const float MAX_HEIGHT_PER_WIDTH = 0.28;
    const vec2 FREQUENCIES = vec2(0.9, 4.3);
    const vec2 AMPLITUDES = vec2(0.5, 0.3);
    vec2 noise = vec2(value_noise(place * FREQUENCIES.x).x, value_noise(place.yx * FREQUENCIES.y).x);
    float lumps = 1.0 + dot(noise - 0.5, AMPLITUDES * clamp(1.5 - 4.0 * blur * FREQUENCIES, 0.0, 1.0));
    float held = min(MAX_HEIGHT_PER_WIDTH * sum.bank_spread / max(thickness, 1e-6), 1.0);
    return sum.bank * lumps * held * saturate((sum.scale - sum.snow_by_bank) / (1.0 - sum.snow_by_bank));
}

Shaped shape_with_leaf(Leaf leaf, Spot spot, float thickness) {
    // In metres.
    const float MAX_TRACK_DEPTH = 0.3;
    const float CRUMB_SIZE = 0.09;
    const float CRUMBLING = 0.006;
    // Of a track's depth.
    const float LIP_HEIGHT = 0.12;
    vec2 place = spot.plan.anchor + spot.plan.offset;
    float crumbling = CRUMBLING * (1.0 - 3.0 * spot.blur / CRUMB_SIZE);
    if (crumbling > 0.0) leaf.point += crumbling * value_noise(place / CRUMB_SIZE).yz;

    Effects sum = effects_in(leaf, spot);
    float bank = sum.bank > 0.0 ? bank_share(sum, place, spot.blur, thickness) : 0.0;
    thickness *= sum.scale + bank;
    float track_depth = min((1.0 - PACKED_SHARE) * thickness, MAX_TRACK_DEPTH);
    thickness += track_depth * mix(LIP_HEIGHT * sum.tracks.lip, -1.0, sum.tracks.pressure);
    float heaping = saturate(sum.scale + bank - 1.0);
    return Shaped(thickness, mix(-heaping, 1.0, sum.tracks.pressure), sum.tracks.clearance);
}

Leaf leaf_at(Spot spot) {
    if (HAS_SHAPING && spot.heights.x <= frame.shaping.highest) return find_leaf(spot.plan);
    return Leaf(0, vec2(0));
}

// `thickness` is that of the snow as it fell.
Shaped shape_snow(Leaf leaf, Spot spot, float thickness) {
    Shaped shaped = Shaped(thickness, 0.0, FAR_FROM_SHAPES);
    if (!HAS_SHAPING) return shaped;
    spot.blur = clamp(spot.blur, MIN_SHAPING_BLUR, MAX_SHAPING_BLUR);
    if (leaf.first_run != 0) shaped = shape_with_leaf(leaf, spot, thickness);

    float room;
    if (HAS_PRESSES && find_room_under_presses(spot.plan, spot.heights.x, 2.0 * shaped.thickness, room)) {
        float pressed = clamp(room, PACKED_SHARE * shaped.thickness, shaped.thickness);
        float pressure = (shaped.thickness - pressed) / max((1.0 - PACKED_SHARE) * shaped.thickness, 1e-6);
        shaped = Shaped(pressed, mix(shaped.packing, 1.0, pressure), 0.0);
    }
    return shaped;
}

Shaped shape_snow(Spot spot, float thickness) { return shape_snow(leaf_at(spot), spot, thickness); }

// Ruts squeeze slush away, and a heap of it is white. `amount` is a material's `snow`.
float packed_amount(float amount, float packing) {
    const float LEFT_IN_A_RUT = 0.15;
    if (amount >= 1.0 || amount == 0.0) return amount;
    return packing > 0.0 ? amount * mix(1.0, LEFT_IN_A_RUT, packing) : mix(amount, 1.0, saturate(-4.0 * packing));
}

#endif
