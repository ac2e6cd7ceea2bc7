// Specialisation constants that many shaders share. Rust sets them by name (src/render/specialization.rs).
// A pipeline then holds only the code that its scene needs, which matters most on lavapipe: it runs both
// sides of every branch.
#ifndef SPECIALIZATION_GLSL
#define SPECIALIZATION_GLSL

// shared with Rust
// The values of SNOW_MODEL.
const uint SNOW_NATURAL = 0;
const uint SNOW_NOISE = 1;
const uint SNOW_SLOPE = 2;
const uint SNOW_NONE = 3;

// The values of SHADING.
const uint SHADING_FULL = 0;
const uint SHADING_LAMBERT = 1;
const uint SHADING_UNLIT = 2;

// The values of SHOW.
const uint SHOW_COLOR = 0;
const uint SHOW_SNOW = 1;
const uint SHOW_ALBEDO = 2;
const uint SHOW_NORMAL = 3;
const uint SHOW_DEPTH = 4;
const uint SHOW_LOD = 5;

// The values of TARGET: what the rasteriser draws into. To every other pass it is the first.
const uint TARGET_VISIBILITY = 0;
const uint TARGET_BLENDED_LAYERS = 1;
const uint TARGET_SHELTER_MAP = 2;
const uint TARGET_SUN_MAP = 3;
// These look straight down: to find the blanket's layers and its borders, and the caps to bake.
const uint TARGET_BLANKET_LAYERS = 4;
const uint TARGET_BLANKET_BORDERS = 5;
const uint TARGET_CAP_EXPORT = 6;

// In metres. A larger pixel shows no sparkle, grain or penumbra, and of the snow's relief only dunes.
const float DISTANT_PIXEL_SIZE = 1.0;
// end of shared

// Id 0 is the workgroup size of shaders that leave it to the device.
layout(constant_id = 1) const bool IS_SOFTWARE = false;
layout(constant_id = 2) const uint TARGET = TARGET_VISIBILITY;
layout(constant_id = 3) const uint MAX_ANISOTROPY = 1; // of the textures' sampler

// Of the view.
layout(constant_id = 4) const uint SHADING = SHADING_FULL;
layout(constant_id = 5) const uint SHOW = SHOW_COLOR;
layout(constant_id = 6) const bool IS_TRANSPARENT = false;
layout(constant_id = 7) const bool HAS_ORTHOGRAPHIC_CAMERA = false;
// Whether no pixel is smaller than DISTANT_PIXEL_SIZE, and none shows the snow's body.
layout(constant_id = 38) const bool IS_DISTANT = false;

// Of the weather.
layout(constant_id = 8) const uint SNOW_MODEL = SNOW_NATURAL;
layout(constant_id = 9) const bool IS_MELTING = false;
layout(constant_id = 10) const bool IS_WINDY = false;
layout(constant_id = 11) const bool HAS_SNOW_TEXTURE = false;
layout(constant_id = 28) const bool HAS_SNOW_LINE = false;

// Of the light.
layout(constant_id = 29) const bool HAS_ENVIRONMENT = false;
layout(constant_id = 30) const bool HAS_BOUNCE = false;
layout(constant_id = 31) const bool HAS_LAMPS = false;
layout(constant_id = 32) const bool HAS_SPOTS = false;
layout(constant_id = 33) const bool HAS_LAMP_SHADOWS = false;
layout(constant_id = 34) const bool HAS_LAMP_GLOW = false;
layout(constant_id = 35) const bool HAS_REFLECTIONS = false;

// Of the world.
layout(constant_id = 12) const uint TEXTURE_BANKS = 0;
layout(constant_id = 13) const bool HAS_COLOR_MAPS = false;
layout(constant_id = 14) const bool HAS_NORMAL_MAPS = false;
layout(constant_id = 15) const bool HAS_LIGHTING_MAPS = false;
layout(constant_id = 16) const bool HAS_VERTEX_COLORS = false;
layout(constant_id = 17) const bool HAS_UV1 = false;
layout(constant_id = 18) const bool HAS_SNOW_OVERRIDES = false;
layout(constant_id = 19) const bool HAS_BLENDING = false;
layout(constant_id = 20) const bool HAS_UNLIT_MATERIALS = false;
layout(constant_id = 21) const bool HAS_USER_SHADERS = false;
layout(constant_id = 22) const bool HAS_DECALS = false;
layout(constant_id = 23) const bool HAS_BACKDROPS = false;
layout(constant_id = 24) const bool HAS_CUT_OUTS = false;
layout(constant_id = 25) const bool HAS_SHAPING = false; // zones, tracks or presses
layout(constant_id = 36) const bool HAS_SEE_THROUGH = false;
layout(constant_id = 37) const bool HAS_MANY_SMALL_MESHES = false;
layout(constant_id = 26) const bool HAS_MASKS = false;
layout(constant_id = 27) const bool HAS_PRESSES = false;

// A pass numbers its own constants from here.
const uint FIRST_PASS_CONSTANT = 64;

// Whether it has parallel views of its own, in place of the camera.
const bool IS_DEPTH_MAP = TARGET >= TARGET_SHELTER_MAP;
const bool MAKES_BLANKET = TARGET == TARGET_BLANKET_LAYERS || TARGET == TARGET_BLANKET_BORDERS;
const bool IS_ORTHOGRAPHIC = IS_DEPTH_MAP || HAS_ORTHOGRAPHIC_CAMERA;

// Whether the picture has sky, shadows, anti-aliasing and tone mapping.
const bool IS_FULL = SHADING == SHADING_FULL && SHOW == SHOW_COLOR;
// Whether its pixels are numbers, not colours.
const bool IS_DATA = SHOW == SHOW_SNOW || SHOW == SHOW_NORMAL;

#endif
