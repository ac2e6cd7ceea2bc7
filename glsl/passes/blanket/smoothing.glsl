// Smooths deposits along one axis, with weights that fall evenly with distance and follow the links.
//
// That is what keeps snow under its angle of repose: a step in shelter or sunlight becomes a ramp whose length grows
// with the depth, and a step in the support becomes a mound.
//
// A wall stops the walk in one row but not in the next, which leaves a crease at its end. So a second, narrower pair
// of passes follows the first, and irons that out.
#ifndef BLANKET_SMOOTHING_GLSL
#define BLANKET_SMOOTHING_GLSL

#include "passes/blanket/deposits.glsl"

// Shares of a region's radii. Together they spread the snow as far as one pair at the full radius would.
const float WIDE_SMOOTHING = 0.9;
const float NARROW_SMOOTHING = 0.4;

// The sums for a straight line through weighted values (Cleveland 1979). Unlike their mean, it follows a slope
// right up to an edge.
struct LineFit {
    vec3 moments; // of the weights, times 1, x and x squared
    vec2 values;
    vec2 values_times_x;
};

void add_to_fit(inout LineFit fit, float x, vec2 values, float weight) {
    fit.moments += weight * vec3(1, x, x * x);
    fit.values += weight * values;
    fit.values_times_x += weight * x * values;
}

vec2 fitted_at_zero(LineFit fit) {
    // A lone point has no slope.
    const float MIN_SPREAD = 1e-3;
    float spread = fit.moments.z + MIN_SPREAD;
    return (fit.values * spread - fit.values_times_x * fit.moments.y) / (fit.moments.x * spread - fit.moments.y * fit.moments.y);
}

Deposit smooth_along(Region region, ivec2 column, uint layer, Deposit own, uint axis, float radius_share) {
    float shape_radius = radius_share * region.smoothing_radius / region.spacing;
    float weather_radius = radius_share * region.shelter_radius / region.spacing;
    int in_tile = column[axis] - region.apron;
    LineFit shape = LineFit(vec3(1, 0, 0), vec2(0, own.hold), vec2(0));
    vec4 weather = vec4(own.weather, 1);
    for (int side = 0; side < 2; side++) {
        uint direction = side == 0 ? axis : opposite(axis);
        uint links = own.links;
        float on_surface = 1.0;
        float in_air = 1.0;
        int max_steps = deposit_margin(region) + (side == 0 ? BLANKET_NODES - 1 - in_tile : in_tile);
        for (int steps = 1; float(steps) < weather_radius && steps <= max_steps; steps++) {
            Link link = unpack_link(links, direction);
            on_surface *= link.strength;
            // Under a roof, the weather also comes from beyond a drop.
            in_air *= layer > 0 && link.falls ? 1.0 : link.strength;
            if (link.layer == NO_LAYER || in_air == 0.0) break;
            Deposit other = load_deposit(region, column + step_toward(direction) * steps, link.layer);
            links = other.links;
            float x = float(side == 0 ? steps : -steps);
            float shape_weight = on_surface * max(1.0 - abs(x) / shape_radius, 0.0);
            add_to_fit(shape, x, vec2(other.support - own.support, other.hold), shape_weight);
            weather += vec4(other.weather, 1) * (in_air * (1.0 - abs(x) / weather_radius));
        }
    }
    vec2 fitted = fitted_at_zero(shape);
    return Deposit(own.support + fitted.x, max(fitted.y, 0.0), weather.xyz / weather.w, own.links);
}

#endif
