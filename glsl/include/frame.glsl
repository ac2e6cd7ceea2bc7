// What changes from frame to frame (src/render/uniforms.rs).
//
// Positions are "relative": world axes, with the eye of a view at zero, which keeps f32 precise.
#ifndef FRAME_GLSL
#define FRAME_GLSL

#include "variant.glsl"

const uint MOST_CASCADES = 8, MOST_VIEWS = 1 + 3 * MOST_CASCADES, QUEUE_COUNT = 10, MOST_USER_SHADERS = 64;

// The camera, or one cascade of a depth map.
struct View {
    mat4 clip_from_relative; // xy / w is in pixels; z / w is depth: 1 is nearest, and 0 is nothing
    vec3 eye;
    float pixel_size; // in metres, where w is 1
    vec3 eye_remainder; // what f32 cannot hold of the eye
    float allowed_error; // the pixel size for choosing levels of detail; 0 draws full detail
    vec3 corner; // the picture's top left: a direction in perspective, else a position
    float depth_at_eye;
    vec3 right; // a step of one pixel
    float depth_per_metre; // 0 in perspective, where depth is depth_at_eye / distance
    vec3 down;
    uint layer;
    vec3 forward;
    float padding;
    ivec2 size;
    ivec2 more_padding;
};

// How to read one cascade of a depth map. The first three are dotted with a relative position and 1.
struct Cascade {
    vec4 texel_x;
    vec4 texel_y;
    vec4 height;
    vec2 size; // the part of the layer that is drawn; zero if there is no cascade
    float texel_size;
    float height_per_depth;
    vec3 padding;
    float layer;
};

const uint SHELTER_MAP = 0, MELT_MAP = 1, SUN_MAP = 2;

struct Sky {
    vec3 sun_light;
    float haze_density; // per metre, at the foot of the scene
    vec3 zenith;
    float eye_height; // above the foot of the scene
    vec3 horizon;
    float exposure;
    vec3 glow; // of the horizon, toward the sun
    float contact_radius; // how far ambient occlusion looks, in metres
    vec3 from_above;
    float padding;
    vec3 from_below;
    float more_padding;
};

layout(set = 2, binding = 0) uniform FrameBlock {
    View views[MOST_VIEWS];
    Cascade cascades[3 * MOST_CASCADES]; // for each map, from the finest to the widest
    uvec3 cascade_counts;
    float per_map_side;
    Sky sky;
    mat4 previous_clip_from_relative;
    uvec4 queue_ranges[QUEUE_COUNT + MOST_USER_SHADERS]; // the first entry, and the capacity
    vec4 flake_offsets[3];
    vec3 world_from_relative; // an offset, to the positions that shaders and patterns see
    float time;
    vec3 sun;
    uint sample_index;
    vec3 sun_color;
    uint parity; // which of two pyramids and histories this frame writes
    vec3 ambient;
    float history_weight;
    vec3 background;
    float farthest;
    uint id_bits; // of a visibility word; depth has the rest
    uint narrow_bits; // that number the triangles of most instances
    uint wide_bits; // the same for the first `wide_slots` instances, whose meshes are large
    uint wide_slots;
    uint cell_count;
    uint switches;
    vec2 jitter;
} frame;

const uint FRUSTUM_CULLING = 1, IMPOSTORS = 2, HAS_PREVIOUS_PYRAMID = 4;
bool is_on(uint flag) { return (frame.switches & flag) != 0; }

// A workgroup of a full-screen pass covers a block eight pixels wide.
ivec2 pixel_of_lane(uvec2 group, uint lane, uint lanes) {
    return ivec2(group * uvec2(8, lanes / 8) + uvec2(lane % 8, lane / 8));
}

View view_at(uint index) { return frame.views[TARGET == TARGET_CAMERA ? 0 : index]; }

// Of the views that a pipeline draws. Those of depth maps always are.
const bool IS_ORTHOGRAPHIC = TARGET != TARGET_CAMERA || HAS_ORTHOGRAPHIC_CAMERA;

// Travelling `t` along a ray goes `t` metres forward.
struct Ray {
    vec3 origin;
    vec3 direction;
};

Ray ray_through(View view, vec2 pixel) {
    vec3 point = view.corner + view.right * pixel.x + view.down * pixel.y;
    return IS_ORTHOGRAPHIC ? Ray(point, view.forward) : Ray(vec3(0), point);
}

vec3 along(Ray ray, float t) { return ray.origin + ray.direction * t; }

float depth_at(View view, float t) {
    return IS_ORTHOGRAPHIC ? view.depth_at_eye + view.depth_per_metre * t : view.depth_at_eye / t;
}

float distance_at(View view, float depth) {
    return IS_ORTHOGRAPHIC ? (depth - view.depth_at_eye) / view.depth_per_metre : view.depth_at_eye / depth;
}

// How many times larger than at w = 1 a pixel is, `t` metres ahead.
float spread_at(float t) { return IS_ORTHOGRAPHIC ? 1.0 : max(t, 0.0); }

// From a view's relative positions to the camera's.
vec3 camera_relative(View view, vec3 position) {
    if (TARGET == TARGET_CAMERA) return position;
    return position + (view.eye - frame.views[0].eye) + (view.eye_remainder - frame.views[0].eye_remainder);
}

#endif
