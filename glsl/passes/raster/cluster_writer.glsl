// Queues clusters for the rasteriser.
#ifndef CLUSTER_WRITER_GLSL
#define CLUSTER_WRITER_GLSL

#include "common/queue_writer.glsl"
#include "passes/raster/round.glsl"
#include "world/instance.glsl"
#include "world/mesh.glsl"

// The kind under which a cluster of a mesh is drawn.
uint drawn_kind(Instance instance, ClusterRow cluster) {
    bool is_decal = HAS_DECALS && (instance.decal_layer > 0 || has_decals(cluster));
    return DRAWS_INTO_ATTACHMENTS && is_decal ? CLUSTER_SEE_THROUGH : kind_of(cluster);
}

bool suits_target(ClusterRow cluster) { return TARGET != TARGET_BLENDED_LAYERS || kind_of(cluster) == CLUSTER_SEE_THROUGH; }

void enqueue_cluster(uint kind, uint work, uint entry, uint triangle_count) {
    enqueue_mixed(FIRST_CLUSTER_QUEUE + kind, uvec2(work, entry), clusters_per_group(kind));
    tally(FIRST_CLUSTER_QUEUE, triangle_count);
}

#endif
