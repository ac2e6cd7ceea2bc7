// What the passes that raise the snow on settled tiles are told.
#ifndef BLANKET_RAISING_GLSL
#define BLANKET_RAISING_GLSL

#include "snow/blanket/tiles.glsl"

// shared with Rust
// What becomes of snow that is too thin for a body: it sinks out of sight, keeps its height, or gathers in patches.
const uint THIN_SNOW_SINKS = 0;
const uint THIN_SNOW_STAYS = 1;
const uint THIN_SNOW_GATHERS = 2;

layout(push_constant) uniform RaiseConstants {
    vec3 world_from_scene; // an offset, to the positions that materials see
    uint first_tile; // in the table. Workgroups along z take one each
} raising;
// end of shared

BlanketTileRow raised_tile() { return load_blanket_tile(raising.first_tile + gl_WorkGroupID.z); }

#endif
