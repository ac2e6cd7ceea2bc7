// The one header of every material. A material defines surface(), and lays snow with apply_snow(),
// or by hand with snow_cover() and snow_color().
#ifndef SNOW_GLSL
#define SNOW_GLSL

#include "snow_block.glsl"
#include "snow_formulas.glsl"

// Where a pixel is.
struct SurfaceInput {
    vec3 position; // world
    vec3 normal; // world, before any normal map
    vec2 uv0;
    vec2 uv1; // world XZ / 32 on a mesh without TEXCOORD_1
    uint instance; // its index in the scene
    float time; // seconds
    float pixel_size; // metres
};

// What is there. It arrives filled from the glTF material. Colours are linear.
struct Surface {
    vec3 albedo;
    vec3 normal; // world
    float roughness;
    float metallic;
    vec3 emissive;
    float snow; // the cover, from 0 to 1
    float alpha; // used if the material is blended
    float occlusion; // of sky light; 1 is none
    float translucency; // the share of sunlight that comes through from behind
};

// The material defines this.
void surface(SurfaceInput at, inout Surface s);

// The renderer defines these three. They apply the material's own snow settings.

// Lays the current model's snow over `s`.
void apply_snow(SurfaceInput at, inout Surface s);

// How much of the pixel is snow, from 0 to 1.
float snow_cover(SurfaceInput at, Surface s);

// The snow's albedo.
vec3 snow_color(SurfaceInput at);

#endif
