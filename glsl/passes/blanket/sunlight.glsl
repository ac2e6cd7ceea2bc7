// The share of a day's sun that a node gets, from a map of the heights around its region (Max 1988).
#ifndef BLANKET_SUNLIGHT_GLSL
#define BLANKET_SUNLIGHT_GLSL

#include "passes/blanket/region.glsl"
#include "snow/daylight.glsl"

layout(set = PASS_SET) uniform usampler2DArray skyline_maps;

// From 0 to 1. `position` is from the region's first column, with the scene's y.
float skyline_shade(Region region, vec3 position, vec3 sun) {
    // The sun moves on while it melts the snow, which blurs a shadow by this angle.
    const float PENUMBRA = 0.2;
    // Each gather reads two texels along the way.
    float stride = 2.0 * region.skyline_texel;
    float level = max(length(sun.xz), 1e-3);
    vec3 per_metre = sun / level;
    float shade = 0.0;
    for (float distance = 1.5 * stride; distance < region.skyline_reach && shade < 1.0; distance += stride) {
        vec3 point = position + per_metre * distance;
        float blur = PENUMBRA * distance;
        if (point.y - blur > batch.highest) break;
        vec2 corner = round((point.xz - region.skyline_offset) / region.skyline_texel + 0.5);
        vec3 place = vec3(corner / vec2(textureSize(skyline_maps, 0).xy), gl_WorkGroupID.z);
        vec4 depths = uintBitsToFloat(textureGather(skyline_maps, place));
        float nearest = max(max_component(depths.xyz), depths.w);
        float height = nearest * region.skyline_height_per_depth + region.skyline_height_at_zero;
        shade = max(shade, (height - point.y) / blur * 0.5 + 0.5);
    }
    return min(shade, 1.0);
}

float day_sunlight(Region region, vec3 position, vec3 normal) {
    float sunlight = 0.0;
    for (int hour = 0; hour < MELTING_HOURS; hour++) {
        vec3 sun = melting_sun(batch.noon, hour);
        sunlight += sun_facing(normal, sun) * (1.0 - skyline_shade(region, position, sun));
    }
    return sunlight / float(MELTING_HOURS);
}

#endif
