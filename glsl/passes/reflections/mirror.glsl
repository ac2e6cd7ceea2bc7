// What shading leaves for the reflections pass in each pixel.
#ifndef MIRROR_GLSL
#define MIRROR_GLSL

#include "common/frame.glsl"

// Shading defines this as `writeonly`.
#ifndef MIRROR_ACCESS
#define MIRROR_ACCESS readonly
#endif
layout(set = PASS_SET) MIRROR_ACCESS restrict buffer Mirrors { uvec2 mirrors[]; };

struct Mirror {
    vec3 direction;
    vec3 share; // of the light from there that reaches the eye; zero if the pixel wants no ray
    float openness; // from 0 to 1: how much of the sky's light the pixel gets
};

const Mirror NO_MIRROR = Mirror(UP, vec3(0), 0.0);

uint mirror_index(ivec2 pixel) { return uint(pixel.y * frame.camera.size.x + pixel.x); }

uvec2 pack_mirror(Mirror mirror) {
    // A user's material can make the share negative.
    vec4 roots = sqrt(vec4(max(mirror.share, 0.0), mirror.openness));
    return uvec2(pack_direction(mirror.direction), packUnorm4x8(roots));
}

bool wants_reflection(uvec2 packed_mirror) { return packed_mirror.y != 0; }

Mirror unpack_mirror(uvec2 words) {
    vec4 roots = unpackUnorm4x8(words.y);
    return Mirror(normalize(unpack_direction(words.x)), roots.rgb * roots.rgb, roots.a * roots.a);
}

#endif
