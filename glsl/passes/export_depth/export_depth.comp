// Writes each pixel's depth as the caller's own projection would have it.
#version 460
#include "common/workgroup.glsl"
#include "passes/visibility/buffer.glsl"

// shared with Rust
layout(push_constant) uniform ExportDepthConstants {
    vec4 z_row; // these two are dotted with a relative position and 1
    vec4 w_row;
    float far_depth; // 0 or 1
    uint flips_rows;
} projection;
// end of shared

layout(set = PASS_SET) writeonly restrict buffer Depths { float depths[]; };

void main() {
    ivec2 pixel = thread_pixel();
    if (!is_in_picture(pixel)) return;
    float own_depth = load_depth(pixel);
    vec4 position = vec4(position_at(frame.camera, pixel, own_depth), 1);
    float depth = saturate(dot(projection.z_row, position) / dot(projection.w_row, position));
    if (projection.flips_rows != 0) pixel.y = frame.camera.size.y - 1 - pixel.y;
    depths[pixel_index(pixel, 0)] = own_depth > 0.0 ? depth : projection.far_depth;
}
