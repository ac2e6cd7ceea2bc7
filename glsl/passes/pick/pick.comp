// Finds what one pixel shows: the nearest surface, glass included.
#version 460
#include "passes/blended/layers.glsl"
#include "passes/visibility/hit.glsl"

// shared with Rust
layout(push_constant) uniform PickConstants {
    ivec2 pixel;
} pick;

struct PickedSurface {
    vec3 position; // relative
    uint instance; // NONE if the pixel shows the sky
    vec3 normal;
    uint material;
    uint is_snow;
};
// end of shared

layout(local_size_x = 1) in;
layout(set = PASS_SET) writeonly restrict buffer Picked { PickedSurface picked; };

void main() {
    Word opaque = load_visibility(pick.pixel, OPAQUE_LAYER);
    Word blended = HAS_BLENDING ? load_blended(pick.pixel, 0) : NO_WORD;
    if (opaque == NO_WORD && blended == NO_WORD) {
        picked = PickedSurface(vec3(0), NONE, vec3(0), NONE, 0);
        return;
    }
    Hit hit;
    if (blended != NO_WORD) hit = find_hit(pick.pixel, blended, NO_WORD);
    else hit = find_opaque_hit(pick.pixel, opaque);
    uint instance = load_instance_index(hit.id.slot);
    uint material = material_of(hit.triangle);
    picked = PickedSurface(hit.position, instance, geometric_normal(hit), material, uint(hit.is_snow_body));
}
