// A ribbon that spirals out over the roofs, as one strip of triangles.
#version 460

layout(push_constant) uniform Constants { mat4 clip_from_ribbon; };
layout(location = 0) out vec3 color;

const float RADIANS_PER_STEP = 0.05;
// In metres.
const float FIRST_RADIUS = 15.0;
const float RADIUS_PER_RADIAN = 3.0;
const float BOTTOM = 8.0;
const float WIDTH = 3.0;

void main() {
    float angle = float(gl_VertexIndex / 2) * RADIANS_PER_STEP;
    float radius = FIRST_RADIUS + RADIUS_PER_RADIAN * angle;
    float height = BOTTOM + WIDTH * float(gl_VertexIndex % 2);
    gl_Position = clip_from_ribbon * vec4(radius * cos(angle), height, radius * sin(angle), 1);
    color = vec3(0.9, 0.1, 0.5) * (0.8 + 0.2 * sin(angle));
}
