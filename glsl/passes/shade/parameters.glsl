// What the shade pass is told.
#ifndef SHADE_PARAMETERS_GLSL
#define SHADE_PARAMETERS_GLSL

#include "common/frame.glsl"

// shared with Rust
// Each has a queue of pixels, and a dispatch of its own.
const uint MAX_USER_SHADERS = 64;

layout(set = PASS_SET) uniform ShadeBlock {
    vec3 sun_color; // these two light `lambert` shading
    float farthest; // no surface is further ahead, in metres
    vec3 ambient;
    float occlusion_reach; // how far ambient occlusion looks, in metres
    vec3 background;
    float occlusion_beside_probes; // from 0 to 1: how much of that is kept where probes have found the light
    float min_mirror_share; // a surface that mirrors less sends no ray
    uint user_shader_count;
} shade;

layout(push_constant) uniform ShadeConstants {
    uint first_queue_head;
    uint user_shader; // the one that runs
    uint blended_layer; // the one that is shaded
} this_dispatch;
// end of shared

layout(constant_id = FIRST_PASS_CONSTANT) const bool SHADES_BLENDED = false;
// A picture with nothing to blend, average or tone-map is finished here, which saves a pass.
layout(constant_id = FIRST_PASS_CONSTANT + 1) const bool WRITES_PICTURE = false;
// For linear images, which hold each pixel's depth, normal and snow too.
layout(constant_id = FIRST_PASS_CONSTANT + 2) const bool WRITES_GEOMETRY = false;

uint first_queue_head() { return this_dispatch.first_queue_head; }

#endif
