//! One square of the snow's surface, as the GPU gives it.

use crate::glsl::{ExportedNode, ExportedVertex};
use glam::{DVec2, UVec2};

/// The outer side of the snow, which is open where it meets the scene. Triangles are counter-clockwise from outside.
pub(crate) struct Chunk {
    /// The x and z of the first node, relative to the scene's origin. Neighbouring chunks share a row of nodes.
    pub corner: DVec2,
    /// Between nodes, in metres.
    pub spacing: f32,
    /// Nodes along x and z.
    pub size: UVec2,
    /// Layer after layer, each in rows along x.
    pub nodes: Vec<ExportedNode>,
    /// All that is not a full square of nodes: borders, rims, icicles and narrow caps.
    pub triangles: Vec<[ExportedVertex; 3]>,
}
