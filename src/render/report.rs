//! What a finished frame tells about itself.

use crate::GpuTimes;
use serde::Serialize;
use std::time::{Duration, Instant};

/// What survived each stage of culling in the camera's view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Cells of 64 instances.
    pub cells: u64,
    /// Instances, as meshes or as impostors.
    pub instances: u64,
    /// Those that were drawn as impostors.
    pub impostors: u64,
    /// Clusters of up to 64 triangles.
    pub clusters: u64,
    /// The triangles of those clusters.
    pub triangles: u64,
}

/// The times and counts of one frame.
#[derive(Clone, Debug)]
pub struct FrameReport {
    /// When the CPU began it.
    pub started: Instant,
    /// How long the CPU took to record and submit it.
    pub cpu: Duration,
    /// When the CPU saw that it had finished.
    pub finished: Instant,
    /// `None` on a queue without timestamps, or if the driver lost one.
    pub gpu: Option<GpuTimes>,
    /// What survived culling.
    pub counts: Counts,
    /// False if a queue overflowed and geometry was left out. The queue has grown since.
    pub complete: bool,
}
