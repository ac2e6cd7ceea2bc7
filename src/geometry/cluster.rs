//! Clusters: runs of nearby triangles that are culled and drawn together.

use crate::scene::Bounds;
use glam::Vec3;
use std::ops::Range;

pub(crate) const CLUSTER_TRIANGLES: usize = crate::glsl::CLUSTER_TRIANGLES as usize;

/// What a fragment must do before it is written. Each kind has its own queues and pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ClusterKind {
    Solid,
    SeeThrough,
}

/// A cluster is drawn where its own error is under a pixel and its parents' is not. Clusters that were
/// simplified together share both spheres and errors, so they switch together and leave no cracks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cluster {
    pub center: Vec3,
    /// Within its piece.
    pub first_triangle: u32,
    pub half_size: Vec3,
    pub triangle_count: u8,
    pub kind: ClusterKind,
    /// The round of simplification that made it.
    pub level: u16,
    /// The centre and radius of where `error` is measured.
    pub sphere: [f32; 4],
    pub parent_sphere: [f32; 4],
    /// It looks like the full mesh where a pixel is this large.
    pub error: f32,
    pub parent_error: f32,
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
            error: 0.0,
            parent_error: stored_error(f32::MAX),
        }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.center - self.half_size, max: self.center + self.half_size }
    }

    pub fn triangles(&self) -> Range<usize> {
        let first = self.first_triangle as usize;
        first..first + usize::from(self.triangle_count)
    }

    pub fn is_drawn_at(&self, pixel_size: f32) -> bool {
        self.error <= pixel_size && pixel_size < self.parent_error
    }
}

/// An error as the GPU has it: without the lower half of its bits.
pub(super) fn stored_error(error: f32) -> f32 {
    f32::from_bits(error.to_bits() & 0xFFFF_0000)
}
