// Descriptor set 0: the global snow parameters. Every pass and every material reads this one block.
#ifndef SNOW_BLOCK_GLSL
#define SNOW_BLOCK_GLSL

// shared with Rust
const uint SNOW_SET = 0;
const uint SNOW_BLOCK_BINDING = 0;

layout(set = SNOW_SET, binding = SNOW_BLOCK_BINDING) uniform SnowBlock {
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
    vec3 noon; // toward the sun at midday, normalised
    float line; // the y of the snow line, as materials see positions
    float line_width;
} snow;
// end of shared

#endif
