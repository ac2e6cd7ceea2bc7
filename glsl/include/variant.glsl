// Specialisation constants: each pipeline is compiled for one scene's needs (src/render/variant.rs).
// This matters most on lavapipe, which runs both sides of every branch.
#ifndef VARIANT_GLSL
#define VARIANT_GLSL

#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

// Id 0 is the workgroup size of passes that work through a queue.
layout(constant_id = 1) const bool IS_SOFTWARE = false;
layout(constant_id = 2) const uint FEATURES = 0;
layout(constant_id = 3) const uint TEXTURE_BANKS = 0;
layout(constant_id = 4) const uint SNOW_MODEL = 0;
layout(constant_id = 5) const uint SHADING = 0;
layout(constant_id = 6) const uint SHOW = 0;
layout(constant_id = 7) const uint TARGET = 0;
layout(constant_id = 8) const uint KIND = 0;
layout(constant_id = 9) const uint STEP = 0; // its meaning is the pass's own

const bool HAS_COLOR_MAPS = (FEATURES & 1u) != 0;
const bool HAS_NORMAL_MAPS = (FEATURES & 2u) != 0;
const bool HAS_LIGHTING_MAPS = (FEATURES & 4u) != 0;
const bool HAS_VERTEX_COLORS = (FEATURES & 8u) != 0;
const bool HAS_UV1 = (FEATURES & 16u) != 0;
const bool HAS_SNOW_OVERRIDES = (FEATURES & 32u) != 0;
const bool HAS_SNOW_TEXTURE = (FEATURES & 64u) != 0;
const bool HAS_BLENDING = (FEATURES & 128u) != 0;
const bool HAS_USER_SHADERS = (FEATURES & 256u) != 0;
const bool IS_MELTING = (FEATURES & 512u) != 0;
const bool IS_WINDY = (FEATURES & 1024u) != 0;
const bool HAS_ORTHOGRAPHIC_CAMERA = (FEATURES & 2048u) != 0;

const uint SNOW_NATURAL = 0, SNOW_NOISE = 1, SNOW_SLOPE = 2, SNOW_NONE = 3;
const uint SHADING_FULL = 0, SHADING_LAMBERT = 1, SHADING_UNLIT = 2;
const uint SHOW_COLOR = 0, SHOW_SNOW = 1, SHOW_ALBEDO = 2, SHOW_NORMAL = 3, SHOW_DEPTH = 4, SHOW_LOD = 5;
const uint TARGET_CAMERA = 0, TARGET_SHELTER = 1, TARGET_SUN = 2;
const uint KIND_SOLID = 0, KIND_SEE_THROUGH = 1, KIND_SNOW_CAP = 2;

#endif
