// What the weather leaves at a point of a mesh, whatever its material. Where the snow has no body, this is its colour.
#ifndef WEATHER_GLSL
#define WEATHER_GLSL

#include "snow/blanket/lookup.glsl"
#include "snow/daylight.glsl"
#include "snow/line.glsl"
#include "snow/shaping/shape.glsl"
#include "snow/shelter.glsl"
#include "snow/thickness.glsl"

// shared with Rust
// Where pixels are larger than this, in metres, shelter comes from the depth maps alone.
const float MAX_EXACT_PIXEL_SIZE = 0.1;
// end of shared

struct Weather {
    float supply; // the share of the snowfall that gets here
    float grip; // how well snow stays on the slope
    float settled; // metres of snow on a level surface here, before the thaw
    float unmelted; // and after it
    float packing; // see Shaped
};

const Weather TOO_STEEP = Weather(1.0, 0.0, 0.0, 0.0, 0.0);

// The map knows only the shadows of noon, and the blanket those of the whole day.
float warmth_from_maps(vec3 position, vec3 face_normal, vec3 normal) {
    float facing = 0.0;
    for (int hour = 0; hour < MELTING_HOURS; hour++) facing += sun_facing(normal, melting_sun(snow.noon, hour));
    float sunlit = 1.0 - shelter_in_map(MELT_MAP, position, face_normal);
    return snow_natural_warmth(sunlit * facing / float(MELTING_HOURS), normal.y);
}

// From the blanket nearby, and from the maps further off.
Exposure exposure_at(vec3 position, vec3 face_normal, vec3 normal) {
    // The blanket starts to give way to the maps at this share of its range.
    const float BLEND_START = 0.7;
    float pixel_size = pixel_size_around(position);
    float exact_size = MAX_EXACT_PIXEL_SIZE * blanket.scale;
    Exposure near = UNKNOWN_EXPOSURE;
    bool is_near = !IS_DISTANT && pixel_size < exact_size;
    bool has_tile = (IS_MELTING || is_near) && look_up_exposure(position, face_normal, OWN_FLOOR, near);
    float supply_blend = has_tile ? smoothstep(BLEND_START, 1.0, pixel_size / exact_size) : 1.0;
    float warmth_blend = has_tile ? smoothstep(BLEND_START, 1.0, pixel_size / blanket.max_pixel_size) : 1.0;

    Exposure far = near;
    if (supply_blend > 0.0) {
        far.supply = supply_under(shelter_in_map(SKY_MAP, position, face_normal));
        if (IS_WINDY && far.supply < 1.0) {
            far.supply = max(far.supply, 1.0 - shelter_in_map(WIND_MAP, position, face_normal));
        }
    }
    if (IS_MELTING && warmth_blend > 0.0) far.warmth = warmth_from_maps(position, face_normal, normal);
    return Exposure(mix(near.supply, far.supply, supply_blend), mix(near.warmth, far.warmth, warmth_blend),
                    near.is_lowest_floor || !has_tile);
}

// `face_normal` is the triangle's own, and `normal` the smooth one. Leaves catch snow at any angle.
Weather weather_at(vec3 position, vec3 face_normal, vec3 normal, bool is_leaf) {
    // Smooth normals round off the snow line, but must not move it from a roof onto a wall.
    const float MAX_ROUNDING = 0.06;
    normal.y = clamp(normal.y, face_normal.y - MAX_ROUNDING, face_normal.y + MAX_ROUNDING);
    float lying_grip = snow_natural_grip(UP, normal);
    float grip = is_leaf ? 1.0 : snow_natural_grip(snow.direction, normal);
    if (grip <= 0.0) return TOO_STEEP;
    // A wall is plastered only where the wind strikes it.
    if (IS_WINDY && !is_leaf && grip > lying_grip) {
        grip = mix(grip, lying_grip, shelter_in_map(WIND_MAP, position, face_normal));
    }

    Exposure exposure = exposure_at(position, face_normal, normal);
    // Within the blanket's range the colour must end where the body does.
    float blur = max(pixel_size_around(position) - blanket.max_pixel_size, 0.0);
    Lying lying = lying_share((position + frame.world_from_relative).xz, exposure.warmth, blur);
    float fallen = snow.depth * exposure.supply * share_above_line(position + frame.world_from_relative);
    Spot spot = spot_at(position, exposure.is_lowest_floor, pixel_size_around(position) / 2.0);
    Shaped shaped = shape_snow(spot, fallen * lying.unmelted);
    // What was cleared has not thawed, and so is not wet.
    float thawed = fallen * (lying.settled - lying.unmelted);
    return Weather(exposure.supply, grip * lying.closed, shaped.thickness + thawed, shaped.thickness, shaped.packing);
}

#endif
