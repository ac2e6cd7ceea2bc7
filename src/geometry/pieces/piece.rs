//! One piece, and how a mesh is cut into them.

use super::source::SourceMesh;
use crate::geometry::box_tree::BoxTree;
use crate::geometry::spatial_sort::sort_into_runs;
use crate::geometry::triangle::centroid;
use crate::scene::Bounds;
use glam::Vec3;
use rayon::prelude::*;
use std::sync::OnceLock;

/// A mesh with this many instances is common: it is worth an impostor, and costs little for what it fills.
pub(crate) const MIN_COMMON_INSTANCES: u32 = 24;
/// No piece has more, so that the numbers of its triangles at all levels fit their fields.
const MAX_TRIANGLES: usize = 1_000_000;
/// A small piece has at most this many triangles, and about as many vertices. Its indices then take 15 bits.
const SMALL_TRIANGLES: usize = 28_000;
const LEAF_TRIANGLES: usize = 64;

pub(in crate::geometry) struct Piece {
    pub mesh: u32,
    pub bounds: Bounds,
    pub triangle_count: usize,
    /// It is one of so many that their memory counts for more than the last of their speed.
    pub is_compact: bool,
    /// Over the numbers of its triangles. For a whole mesh it is built when it is first searched.
    tree: OnceLock<Box<BoxTree>>,
}

impl Piece {
    /// All the pieces of a mesh: at least one.
    pub(super) fn cut(source: &SourceMesh, mesh: u32, is_compact: bool) -> Vec<Self> {
        let triangle_count = source.triangle_count();
        let vertex_count = source.vertex_count().clamp(triangle_count, 3 * triangle_count).max(1);
        let max_triangles =
            if is_compact { SMALL_TRIANGLES * triangle_count / vertex_count } else { MAX_TRIANGLES };
        if triangle_count <= max_triangles {
            return vec![Self {
                mesh,
                bounds: source.bounds(),
                triangle_count,
                is_compact,
                tree: OnceLock::new(),
            }];
        }
        let piece_count = triangle_count.div_ceil(max_triangles);
        let piece_triangles = triangle_count.div_ceil(piece_count).next_multiple_of(LEAF_TRIANGLES);
        let mut centers = centers_of(source);
        sort_into_runs(&mut centers, piece_triangles);
        let piece_of = |run: &mut [(Vec3, u32)]| {
            let tree = tree_over(run, source);
            Self { mesh, bounds: tree.bounds(), triangle_count: run.len(), is_compact, tree: tree.into() }
        };
        centers.par_chunks_mut(piece_triangles).map(piece_of).collect()
    }

    pub fn is_all_of(&self, source: &SourceMesh) -> bool {
        self.triangle_count == source.triangle_count()
    }

    pub fn tree(&self, source: &SourceMesh) -> &BoxTree {
        if let Some(tree) = self.tree.get() {
            return tree;
        }
        // Not inside `get_or_init`: a thread that waits for parallel work may take on a task that comes here too.
        let tree = tree_over(&mut centers_of(source), source);
        self.tree.get_or_init(|| tree)
    }

    /// Of its triangles, in order.
    pub fn numbers(&self, source: &SourceMesh) -> Vec<u32> {
        if self.is_all_of(source) {
            return (0..self.triangle_count as u32).collect();
        }
        let mut numbers = self.tree(source).items().to_vec();
        numbers.sort_unstable();
        numbers
    }
}

fn centers_of(source: &SourceMesh) -> Vec<(Vec3, u32)> {
    let numbers = (0..source.triangle_count() as u32).into_par_iter().with_min_len(SMALL_TRIANGLES);
    numbers.map(|number| (centroid(source.positions(number)), number)).collect()
}

fn tree_over(centers: &mut [(Vec3, u32)], source: &SourceMesh) -> Box<BoxTree> {
    Box::new(BoxTree::new(centers, LEAF_TRIANGLES, |number| Bounds::around(source.positions(number))))
}
