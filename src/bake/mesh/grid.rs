//! Finds the nodes of a chunk, and their neighbours.

use crate::bake::chunk::Chunk;
use crate::glsl::{EXPORTED_CELL_IS_FULL, EXPORTED_LAYER_BITS, ExportedNode, KEY_LAYER_SHIFT, KEY_Z_SHIFT};
use glam::{UVec2, Vec2};

/// The place of a node.
#[derive(Clone, Copy, PartialEq)]
pub struct NodeId {
    pub at: UVec2,
    pub layer: u32,
}

impl NodeId {
    pub fn offset(self, x: u32, z: u32) -> Self {
        Self { at: self.at + UVec2::new(x, z), ..self }
    }
}

impl Chunk {
    /// From its first node to its last, in metres.
    pub(in crate::bake) fn extent(&self) -> Vec2 {
        self.squares().as_vec2() * self.spacing
    }

    /// Along x and z.
    pub(super) fn squares(&self) -> UVec2 {
        self.size.saturating_sub(UVec2::ONE)
    }

    pub(super) fn layers(&self) -> u32 {
        (self.nodes.len() as u32).checked_div(self.size.element_product()).unwrap_or(0)
    }

    pub(super) fn index(&self, id: NodeId) -> usize {
        ((id.layer * self.size.y + id.at.y) * self.size.x + id.at.x) as usize
    }

    pub(super) fn node(&self, id: NodeId) -> &ExportedNode {
        &self.nodes[self.index(id)]
    }

    /// The node that a vertex's key stands for, if any.
    pub(super) fn node_with_key(&self, key: u32) -> Option<NodeId> {
        const MASK: u32 = (1 << KEY_Z_SHIFT) - 1;
        let id =
            NodeId { at: UVec2::new(key & MASK, (key >> KEY_Z_SHIFT) & MASK), layer: key >> KEY_LAYER_SHIFT };
        self.contains(id).then_some(id)
    }

    /// The corners of the square that begins at `first`, if snow fills it: itself, toward +x, +z, and both.
    pub(super) fn full_square(&self, first: NodeId) -> Option<[NodeId; 4]> {
        let cell = self.node(first).cell;
        if cell & EXPORTED_CELL_IS_FULL == 0 {
            return None;
        }
        let layer = |corner: u32| (cell >> (corner * EXPORTED_LAYER_BITS)) & ((1 << EXPORTED_LAYER_BITS) - 1);
        let corner = |number: u32, x: u32, z: u32| NodeId { layer: layer(number), ..first.offset(x, z) };
        let corners = [first, corner(0, 1, 0), corner(1, 0, 1), corner(2, 1, 1)];
        corners.iter().all(|&corner| self.contains(corner)).then_some(corners)
    }

    fn contains(&self, id: NodeId) -> bool {
        id.at.cmplt(self.size).all() && self.index(id) < self.nodes.len()
    }
}

impl ExportedNode {
    /// It is negative where the snow has thinned out to nothing.
    pub(super) fn thickness(&self) -> f32 {
        self.top - self.support
    }
}
