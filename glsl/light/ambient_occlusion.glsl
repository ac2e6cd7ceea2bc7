// Screen-space ambient occlusion (McGuire et al. 2012). A pixel takes few taps, which differ from frame to frame.
#ifndef AMBIENT_OCCLUSION_GLSL
#define AMBIENT_OCCLUSION_GLSL

#include "passes/visibility/buffer.glsl"

// How much of the sky a surface at `to_tap` hides. It counts for less beyond `radius`.
float tap_occlusion(vec3 to_tap, vec3 normal, float radius, float pixel_size) {
    // These keep a surface from hiding itself.
    const float BIAS_PIXELS = 0.7;
    const float MIN_ELEVATION = 0.08;
    float tap_distance = length(to_tap) + 1e-3 * pixel_size;
    float elevation = (dot(to_tap, normal) - BIAS_PIXELS * pixel_size) / tap_distance;
    return max(elevation - MIN_ELEVATION, 0.0) * saturate(2.0 - tap_distance / radius);
}

// The share of the sky that surfaces within about `reach` metres leave open.
float ambient_visibility(ivec2 pixel, vec3 position, vec3 normal, float pixel_size, float reach, vec2 jitter) {
    const float MIN_RADIUS_PIXELS = 3.0;
    const float MAX_SHARE_OF_PICTURE = 0.06;
    const float FEW_TAPS_BELOW_PIXELS = 8.0;
    // Beside probes it counts half, and so does its noise.
    const ivec2 FEW_AND_MANY_TAPS = HAS_BOUNCE ? ivec2(2, 3) : ivec2(3, 6);
    const float STRENGTH = 1.9;
    const float MIN_VISIBILITY = 0.15;
    float max_radius_pixels = MAX_SHARE_OF_PICTURE * float(frame.camera.size.y) + MIN_RADIUS_PIXELS;
    float radius_pixels = clamp(reach / pixel_size, MIN_RADIUS_PIXELS, max_radius_pixels);
    int taps = radius_pixels < FEW_TAPS_BELOW_PIXELS ? FEW_AND_MANY_TAPS.x : FEW_AND_MANY_TAPS.y;

    float occlusion = 0.0;
    for (int i = 0; i < taps; i++) {
        // Taps crowd toward the middle, where surfaces hide most.
        vec2 offset = disc_point(i, taps, jitter);
        ivec2 tap = clamp_to_picture(pixel + ivec2(roundEven(offset * (length(offset) * radius_pixels + 1.0))));
        float depth = load_depth(tap);
        vec3 to_tap = position_at(frame.camera, tap, depth) - position;
        occlusion += depth > 0.0 ? tap_occlusion(to_tap, normal, radius_pixels * pixel_size, pixel_size) : 0.0;
    }
    return max(1.0 - STRENGTH * occlusion / float(taps), MIN_VISIBILITY);
}

#endif
