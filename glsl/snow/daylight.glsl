// The sun that melts the snow: that of a whole day, around `snow.noon`.
#ifndef DAYLIGHT_GLSL
#define DAYLIGHT_GLSL

const int MELTING_HOURS = 3;

// Toward the sun in the morning, at noon and in the afternoon.
vec3 melting_sun(vec3 noon, int hour) {
    const float RADIANS_APART = 0.45;
    float angle = float(hour - MELTING_HOURS / 2) * RADIANS_APART;
    vec2 level = noon.xz * cos(angle) + vec2(-noon.z, noon.x) * sin(angle);
    return normalize(vec3(level.x, noon.y * cos(angle), level.y));
}

// From 0 to 1: how squarely the sun warms a surface.
float sun_facing(vec3 normal, vec3 sun) {
    return smoothstep(-0.1, 0.65, dot(normal, sun)) * smoothstep(-0.05, 0.05, sun.y);
}

#endif
