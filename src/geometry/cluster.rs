//! Clusters: runs of nearby triangles that are culled and drawn together.

use crate::scene::Bounds;
use bytemuck::{NoUninit, Pod, Zeroable};
use glam::{Vec3, Vec4};
use std::ops::Range;

pub(crate) const CLUSTER_TRIANGLES: usize = 64;

/// What a fragment must do before it is written. Each kind has its own queues and pipelines.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, NoUninit)]
pub(crate) enum ClusterKind {
    Solid,
    SeeThrough,
    SnowCap,
}

/// A cluster is drawn where its own error is under a pixel and its parents' is not. Clusters that were
/// simplified together share both spheres and errors, so they switch together and leave no cracks.
#[repr(C)]
#[derive(Clone, Copy, Debug, NoUninit)]
pub(crate) struct Cluster {
    pub center: Vec3,
    /// Within its mesh, whose snow cap's triangles are numbered after its own.
    pub first_triangle: u32,
    pub half_size: Vec3,
    pub triangle_count: u8,
    pub kind: ClusterKind,
    /// The round of simplification that made it.
    pub level: u16,
    pub sphere: [f32; 4],
    pub parent_sphere: [f32; 4],
    pub error: f32,
    pub parent_error: f32,
    /// Of a snow cap: its widest patch. Narrow ledges drop out of sight first.
    pub width: f32,
    pub padding: u32,
}

impl Cluster {
    /// A cluster at full detail, with nothing coarser above it.
    pub fn new(bounds: Bounds, triangles: Range<usize>, kind: ClusterKind) -> Self {
        let sphere = bounds.center().extend(bounds.half_size().length()).to_array();
        Self {
            center: bounds.center(),
            first_triangle: triangles.start as u32,
            half_size: bounds.half_size(),
            triangle_count: triangles.len() as u8,
            kind,
            level: 0,
            sphere,
            parent_sphere: sphere,
            parent_error: f32::MAX,
            error: 0.0,
            width: 0.0,
            padding: 0,
        }
    }

    pub fn triangles(&self) -> Range<usize> {
        self.first_triangle as usize..self.first_triangle as usize + self.triangle_count as usize
    }
}

/// The clusters made by one round of simplification, and the pixel sizes at which any is drawn.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct Level {
    pub first_cluster: u32,
    pub cluster_count: u32,
    pub min_error: f32,
    pub max_parent_error: f32,
}

/// A sphere around spheres.
pub(super) fn enclosing(spheres: impl Iterator<Item = Vec4> + Clone) -> Vec4 {
    let extremes = spheres.clone().flat_map(|it| [it.truncate() - it.w, it.truncate() + it.w]);
    let center = Bounds::around(extremes).center();
    center.extend(spheres.map(|it| it.truncate().distance(center) + it.w).fold(0.0, f32::max))
}

/// Reorders `items` so that each run of `run` lies close together, by halving the longest side again and again.
pub(crate) fn sort_into_runs<T: Send>(items: &mut [(Vec3, T)], run: usize) {
    if items.len() <= run {
        return;
    }
    let axis = Bounds::around(items.iter().map(|item| item.0)).half_size().max_position();
    let middle = items.len().div_ceil(run).div_ceil(2) * run;
    items.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = items.split_at_mut(middle);
    if middle > 4096 {
        rayon::join(|| sort_into_runs(low, run), || sort_into_runs(high, run));
    } else {
        sort_into_runs(low, run);
        sort_into_runs(high, run);
    }
}
