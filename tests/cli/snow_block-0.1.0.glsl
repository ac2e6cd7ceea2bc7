// Descriptor set 0: the global snow parameters. Every pass and every material reads this one block.
#ifndef SNOW_BLOCK_GLSL
#define SNOW_BLOCK_GLSL

layout(set = 0, binding = 0) uniform SnowBlock {
    vec3 direction; // toward where the snow comes from, normalised
    float depth;
    vec3 color;
    float melt;
    vec4 control;
    vec3 reach; // how far snow can stand out of a mesh: up, down and sideways
    float fall;
    float count;
    float self_shadow;
    float level;
    float thickness;
    float wind; // the sine of the direction's tilt
    float drift; // how much deeper than `depth` drifts get, as a share of it
    vec2 padding;
} snow;

layout(set = 0, binding = 1) uniform sampler2D snow_noise_texture;
layout(set = 0, binding = 2) uniform sampler2D snow_texture;

// Snow that is fewer pixels high than this is colour alone.
const float THINNEST_BODY = 0.7;

#endif
