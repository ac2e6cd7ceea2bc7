// The kind under which a cluster of a mesh is drawn.
#ifndef CLUSTER_KIND_GLSL
#define CLUSTER_KIND_GLSL

#include "passes/raster/round.glsl"
#include "world/instance.glsl"
#include "world/mesh.glsl"

uint drawn_kind(Instance instance, ClusterRow cluster) {
    bool is_decal = HAS_DECALS && (instance.decal_layer > 0 || has_decals(cluster));
    return DRAWS_INTO_ATTACHMENTS && is_decal ? CLUSTER_SEE_THROUGH : kind_of(cluster);
}

#endif
