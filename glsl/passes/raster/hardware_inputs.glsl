// What hardware.vert tells both of its fragment shaders.
#ifndef HARDWARE_INPUTS_GLSL
#define HARDWARE_INPUTS_GLSL

#include "passes/raster/round.glsl"

layout(location = 0) flat in uvec2 work_and_triangle;
layout(location = 1) flat in vec4 plane; // of a mesh's triangle: its normal, and how far along that it lies
layout(location = 2) flat in uint decal_layer;

// Some devices snap vertices to a sixteenth of a pixel, which tilts a triangle by more than a decal is lifted.
layout(constant_id = FIRST_PASS_CONSTANT + 3) const bool SNAPS_COARSELY = false;

float fragment_depth(View view) {
    float snapped = gl_FragCoord.z;
    if (!SNAPS_COARSELY || CLUSTER_KIND > CLUSTER_SEE_THROUGH) return snapped;
    Ray ray = pixel_ray(view, ivec2(gl_FragCoord.xy));
    float facing = dot(plane.xyz, ray.direction);
    float on_plane = depth_at(view, (plane.w - dot(plane.xyz, ray.origin)) / facing);
    // A plane that is seen edge-on can be anywhere.
    bool is_near = abs(on_plane - snapped) <= fwidth(snapped) && facing != 0.0;
    return is_near ? on_plane : snapped;
}

#endif
