// What wind does to a node. It walks along the links, so no snow is blown through a wall.
#ifndef BLANKET_WIND_GLSL
#define BLANKET_WIND_GLSL

#include "snow_block.glsl"
#include "passes/blanket/links.glsl"

// Both from 0 to 1.
struct Fetch {
    float wall; // how closely one stands in the way
    float sky; // how closely the open sky begins
};

// `heading` is a unit vector, and the two distances are how far walls and the sky count, in metres.
Fetch walk_into(Region region, ivec2 column, uint layer, vec2 heading, float wall_reach, float sky_reach) {
    Fetch fetch = Fetch(0.0, 0.0);
    ivec2 offset = ivec2(0);
    float carried = 1.0;
    float distance = 0.0;
    while (carried > 0.0 && distance < wall_reach) {
        if (layer == 0) fetch.sky = max(fetch.sky, carried * (1.0 - smoothstep(0.6, 1.0, distance / sky_reach)));
        // The step along x or z that stays nearer to the line (Bresenham 1965).
        bool is_along_x = (abs(float(offset.x)) + 0.5) * abs(heading.y) < (abs(float(offset.y)) + 0.5) * abs(heading.x);
        uint direction = is_along_x ? (heading.x > 0.0 ? 0 : 2) : (heading.y > 0.0 ? 1 : 3);
        Link link = unpack_link(load_linked(region, column + offset, layer).links, direction);
        if (!link.falls && is_in_region(region, column + offset + step_toward(direction))) {
            fetch.wall += carried * (1.0 - link.strength) * (1.0 - smoothstep(0.35, 1.0, distance / wall_reach));
        }
        carried *= link.strength;
        layer = link.layer;
        offset += step_toward(direction);
        distance = dot(vec2(offset), heading) * region.spacing;
    }
    return fetch;
}

// Both from 0 to 1.
struct Blown {
    float drift;
    float openness; // of a node under a roof
};

// Snow settles where the air is calm: in the lee of a wall, and less so in front of it.
Blown blow_onto(Region region, ivec2 column, uint layer, float headroom) {
    const float WINDWARD_LENGTH = 0.5;
    const float WINDWARD_HEIGHT = 0.65;
    vec2 upwind = normalize(snow.direction.xz);
    float slant = snow.wind / max(snow.direction.y, 0.1);
    float sky_reach = min(headroom * slant, region.drift_length);
    Fetch behind = walk_into(region, column, layer, upwind, region.drift_length, sky_reach);
    Fetch ahead = walk_into(region, column, layer, -upwind, WINDWARD_LENGTH * region.drift_length, sky_reach);
    return Blown(max(behind.wall, WINDWARD_HEIGHT * ahead.wall), behind.sky);
}

#endif
