// The colours of pictures that show depth and levels of detail.
#ifndef DEBUG_COLORS_GLSL
#define DEBUG_COLORS_GLSL

#include "common/noise.glsl"
#include "passes/shade/parameters.glsl"
#include "passes/visibility/hit.glsl"
#include "world/impostor.glsl"

// Near is bright.
vec3 depth_color(Hit hit) {
    // Rounding can put what lies in an orthographic camera's own plane behind it.
    float share_of_way = saturate(dot(hit.position, frame.camera.forward) / shade.farthest);
    float nearness = 1.0 - sqrt(share_of_way);
    return vec3(nearness * nearness);
}

// Triangles are numbered level after level, from the finest.
uint level_of(Hit hit) {
    uint level = 0;
    for (uint i = 1; i < hit.shape.level_count; i++) {
        ClusterRow first_of_level = load_cluster(hit.shape, load_level(hit.shape, i).first_cluster);
        level += uint(run_in(run_of(first_of_level)).first <= hit.id.number);
    }
    return level;
}

// Blue at full detail, through green to red, in another shade for each cluster. Impostors are magenta.
vec3 level_color(Hit hit) {
    const vec3 MAGENTA = vec3(0.8, 0.1, 0.8);
    const float REDDEST_LEVEL = 6.0;
    const vec3 CHANNEL_PEAKS = vec3(3, 1.8, 0.4);
    float lighting = 0.65 + 0.35 * dot(hit.face_normal, frame.sun);
    if (is_impostor(frame.camera, hit.instance, hit.shape)) return MAGENTA * lighting;
    vec3 hue = clamp(1.5 - abs(min(float(level_of(hit)), REDDEST_LEVEL) * 0.6 - CHANNEL_PEAKS), 0.02, 1.0);
    float cluster_shade = 0.7 + 0.3 * random_fractions(uvec3(hit.id.number / CLUSTER_TRIANGLES, 0, 0)).x;
    return hue * cluster_shade * lighting;
}

#endif
