//! Merges full squares into flat blocks. That is far cheaper than leaving them all to the simplifier.

use super::grid::NodeId;
use super::tolerance::Tolerance;
use crate::bake::chunk::Chunk;
use crate::glsl::EXPORTED_CELL_IS_FULL;
use glam::UVec2;

/// In squares.
const MAX_BLOCK_SIDE: u32 = 32;
/// A block's nodes lie within this share of their tolerance from one plane.
const FLATNESS: f32 = 0.25;

/// Squares of one layer.
#[derive(Clone, Copy)]
struct Block {
    first: NodeId,
    side: u32,
}

struct Quadtree<'a> {
    chunk: &'a Chunk,
    tolerance: Tolerance,
    blocks: Vec<Block>,
    /// The corners of those that are in no block.
    squares: Vec<[NodeId; 4]>,
}

/// Triangles for all full squares. No node of `shared` is left out where it lies on the edge of one.
pub fn triangulate(
    chunk: &Chunk,
    shared: impl Iterator<Item = NodeId>,
    tolerance: Tolerance,
) -> Vec<[NodeId; 3]> {
    let mut tree = Quadtree { chunk, tolerance, blocks: Vec::new(), squares: Vec::new() };
    for layer in 0..chunk.layers() {
        for z in (0..chunk.squares().y).step_by(MAX_BLOCK_SIDE as usize) {
            for x in (0..chunk.squares().x).step_by(MAX_BLOCK_SIDE as usize) {
                tree.divide(Block { first: NodeId { at: UVec2::new(x, z), layer }, side: MAX_BLOCK_SIDE });
            }
        }
    }

    let mut is_used = vec![false; chunk.nodes.len()];
    let block_corners = tree.blocks.iter().flat_map(|block| block.corners());
    for node in shared.chain(block_corners).chain(tree.squares.iter().flatten().copied()) {
        is_used[chunk.index(node)] = true;
    }
    // The next chunk has the same outermost nodes, whatever its blocks are.
    let is_outermost = |node: NodeId| node.at.min_element() == 0 || node.at.cmpeq(chunk.squares()).any();

    let mut triangles: Vec<[NodeId; 3]> = tree.squares.iter().copied().flat_map(halves).collect();
    let mut outline = Vec::new();
    for block in tree.blocks {
        outline.clear();
        outline.extend(block.outline().filter(|&node| is_used[chunk.index(node)] || is_outermost(node)));
        if outline.len() == block.corners().len() {
            triangles.extend(halves(block.corners()));
        } else {
            // A fan meets smaller neighbours without cracks.
            let center = block.first.offset(block.side / 2, block.side / 2);
            let next = outline.iter().cycle().skip(1);
            triangles.extend(outline.iter().zip(next).map(|(&from, &to)| [center, from, to]));
        }
    }
    triangles
}

fn halves([first, along_x, along_z, last]: [NodeId; 4]) -> [[NodeId; 3]; 2] {
    [[first, along_z, last], [first, last, along_x]]
}

impl Quadtree<'_> {
    fn divide(&mut self, block: Block) {
        if block.first.at.cmpge(self.chunk.squares()).any() {
            return;
        }
        if block.side == 1 {
            let has_snow =
                |corners: &[NodeId; 4]| corners.iter().any(|&id| self.chunk.node(id).thickness() > 0.0);
            self.squares.extend(self.chunk.full_square(block.first).filter(has_snow));
        } else if self.is_filled(block) && self.is_flat(block) {
            self.blocks.push(block);
        } else {
            let side = block.side / 2;
            for first in (Block { side, ..block }).corners() {
                self.divide(Block { first, side });
            }
        }
    }

    /// Whether all its squares are full, and stay in its layer.
    fn is_filled(&self, block: Block) -> bool {
        // Repeats a layer in the bits of all three corners.
        const EVERY_CORNER: u32 = 0b01_01_01;
        let cell = EXPORTED_CELL_IS_FULL | (block.first.layer * EVERY_CORNER);
        let is_row_filled = |z: u32| {
            let start = self.chunk.index(block.first.offset(0, z));
            self.chunk.nodes[start..][..block.side as usize].iter().all(|node| node.cell == cell)
        };
        (block.first.at + block.side).cmple(self.chunk.squares()).all() && (0..block.side).all(is_row_filled)
    }

    fn is_flat(&self, block: Block) -> bool {
        let [first, along_x, along_z, last] = block.corners().map(|corner| self.chunk.node(corner).top);
        let side = block.side as f32;
        let slope_x = (along_x - first + last - along_z) / (2.0 * side);
        let slope_z = (along_z - first + last - along_x) / (2.0 * side);
        let twist = (first + last - along_x - along_z) / 4.0;
        (0..=block.side).all(|z| {
            let start = self.chunk.index(block.first.offset(0, z));
            let row = &self.chunk.nodes[start..][..=block.side as usize];
            row.iter().zip(0u16..).all(|(node, x)| {
                let plane = first - twist + slope_x * f32::from(x) + slope_z * z as f32;
                node.thickness() > 0.0
                    && (node.top - plane).abs() <= FLATNESS * self.tolerance.at(node.thickness())
            })
        })
    }
}

impl Block {
    /// In the order of [`Chunk::full_square`].
    fn corners(self) -> [NodeId; 4] {
        let Self { first, side } = self;
        [first, first.offset(side, 0), first.offset(0, side), first.offset(side, side)]
    }

    /// The nodes on its edge, counter-clockwise from above.
    fn outline(self) -> impl Iterator<Item = NodeId> {
        let Self { first, side } = self;
        let near_x = (0..side).map(move |step| first.offset(0, step));
        let far_z = (0..side).map(move |step| first.offset(step, side));
        let far_x = (0..side).map(move |step| first.offset(side, side - step));
        let near_z = (0..side).map(move |step| first.offset(side - step, 0));
        near_x.chain(far_z).chain(far_x).chain(near_z)
    }
}
