// A face of a cap has up to 19 triangles on three corners, and the height of the snow there is slow to find. So a
// workgroup finds each height of its cluster once.
#ifndef CAP_HEIGHTS_GLSL
#define CAP_HEIGHTS_GLSL

#include "common/workgroup.glsl"
#include "passes/raster/primitive.glsl"

shared float cap_heights[3 * CLUSTER_TRIANGLES];

// Every thread of the workgroup calls this. `cluster` is the second word of its entry.
void find_cap_heights(View view, Owner owner, uint cluster) {
    Run faces = cap_faces_of(cluster);
    for (uint index = THREAD_IN_GROUP; index < 3 * faces.count; index += GROUP_SIZE) {
        CapFace face = load_cap_face(owner.shape, faces.first + index / 3);
        cap_heights[index] = cap_corner_height(view, owner.instance, owner.shape, face, index % 3, true);
    }
    barrier();
}

// What fetch_primitive() would give.
Primitive lift_cap_primitive(Owner owner, uint cluster, uint number) {
    uint face_index = number >> CAP_PART_BITS;
    uint first = 3 * (face_index - cap_faces_of(cluster).first);
    vec3 heights = vec3(cap_heights[first], cap_heights[first + 1], cap_heights[first + 2]);
    CapFace face = load_cap_face(owner.shape, face_index);
    return cap_primitive(owner, lift_cap_triangle(owner.instance, owner.shape, face, number, heights));
}

#endif
