//! The coarser versions in which a piece can stand on a device that has no room for all of it.

use super::layout::Layout;
use crate::geometry::cluster::Cluster;
use crate::geometry::mesh_geometry::MeshGeometry;
use bytemuck::{Pod, Zeroable};

pub(super) const DETAILS: usize = 8;

/// One version, and about how much room it takes.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(crate) struct Detail {
    /// It looks like the whole piece where a pixel is this large.
    pub error: f32,
    pub blocks: u32,
    /// Of its tree for rays.
    pub nodes: u32,
}

/// From `full` to the coarsest, which is repeated to fill the list. `layout` is that of all of the mesh.
pub(super) fn details_of(mesh: &MeshGeometry, layout: &Layout, full: Detail) -> [Detail; DETAILS] {
    let errors = typical_errors(&mesh.clusters);
    let mut details = [full; DETAILS];
    if errors.is_empty() {
        return details;
    }
    // Each vertex is needed up to the largest error at which any of its clusters is drawn.
    let mut needed_up_to = vec![0.0_f32; mesh.vertices.len()];
    for cluster in &mesh.clusters {
        for vertex in mesh.triangles[cluster.triangles()].iter().flat_map(|triangle| triangle.corners) {
            needed_up_to[vertex as usize] = needed_up_to[vertex as usize].max(cluster.parent_error);
        }
    }
    let detail_at = |error: f32| {
        let kept = || mesh.clusters.iter().filter(|cluster| error < cluster.parent_error);
        let triangles = |cluster: &Cluster| u32::from(cluster.triangle_count);
        let finest: u32 = kept().filter(|cluster| cluster.error <= error).map(triangles).sum();
        let coarse = Layout {
            cluster_count: kept().count() as u32,
            triangle_count: kept().map(triangles).sum(),
            vertex_count: layout
                .vertex_count
                .min(needed_up_to.iter().filter(|&&last| error < last).count() as u32),
            ..*layout
        };
        let share = f64::from(finest) / f64::from(layout.finest_triangle_count);
        Detail { error, blocks: coarse.block_count(), nodes: (f64::from(full.nodes) * share).ceil() as u32 }
    };
    let mut coarser = errors.iter().map(|&error| detail_at(error));
    for index in 1..DETAILS {
        details[index] = coarser.next().unwrap_or(details[index - 1]);
    }
    details
}

/// The middle error of each level but the finest, as far as there are places for them. The last is the largest of all.
fn typical_errors(clusters: &[Cluster]) -> Vec<f32> {
    let median = |of_level: &[Cluster]| {
        let mut errors: Vec<f32> = of_level.iter().map(|cluster| cluster.error).collect();
        errors.sort_unstable_by(f32::total_cmp);
        errors[errors.len() / 2]
    };
    let mut errors: Vec<f32> = clusters.chunk_by(|a, b| a.level == b.level).skip(1).map(median).collect();
    errors.sort_unstable_by(f32::total_cmp);
    errors.truncate(DETAILS - 2);
    errors.extend(clusters.iter().map(|cluster| cluster.error).filter(|&error| error > 0.0).reduce(f32::max));
    errors.dedup();
    errors
}
