//! Builds the tree of squares that `glsl/snow/shaping/tree.glsl` walks.

use super::shaper::Shaper;
use crate::Error;
use crate::glsl::{self, EdgeRunRow, SHAPING_FAN_OUT, SHAPING_LEAF};
use crate::scene::Bounds;
use glam::{DVec2, UVec2, Vec2, Vec3Swizzles};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

pub(super) type Quad = [u32; 4];

/// In metres. A square is split down to the first while it has any edge, and to the second while it is crowded.
const SPARSE_SIDE: f64 = 32.0;
const MIN_SIDE: f64 = 2.0;
const MAX_UNCROWDED_EDGES: usize = 4;
/// In metres from the scene's origin. Floats cannot place snow further out.
const MAX_EXTENT: f32 = 4e6;
/// Every pixel of a leaf looks at all its edges.
const MAX_LEAF_EDGES: usize = 2048;
/// With the most masks, they fit the 128 MiB that every device can read.
const MAX_QUADS: usize = 3_000_000;
/// Squares with fewer edges are not worth sharing out among the cores.
const MIN_PARALLEL_EDGES: usize = 64;

#[derive(Clone, Copy)]
struct Square {
    center: DVec2,
    side: f64,
}

/// From this point of a shaper to the next.
#[derive(Clone, Copy)]
struct Edge {
    shaper: u32,
    point: u32,
}

/// In place of a point, it says that a polygon has `RUN_IS_INVERTED`. It comes after the polygon's edges.
const INVERTED: u32 = u32::MAX;

enum Node {
    Leaf(Vec<Quad>),
    Branch(Vec<Node>),
}

/// Where the tree starts.
#[derive(Clone, Copy, Default)]
pub(super) struct Root {
    pub corner: Vec2,
    pub side: f32,
    pub word: u32,
}

enum Overflow {
    /// Larger squares may fit.
    Tree,
    Leaf,
}

struct Builder<'a> {
    shapers: &'a [&'a Shaper],
    /// Times both of those sides.
    coarseness: f64,
    quad_count: AtomicUsize,
}

/// Appends the tree to `quads`.
pub(super) fn build(shapers: &[&Shaper], quads: &mut Vec<Quad>) -> crate::Result<Root> {
    let bounds = shapers.iter().map(|shaper| shaper.bounds()).fold(Bounds::EMPTY, Bounds::union);
    let limit = Vec2::splat(MAX_EXTENT);
    // Whole numbers, so that floats hold the centres of all squares exactly.
    let corner = bounds.min.xz().clamp(-limit, limit).floor();
    let extent = (bounds.max.xz().clamp(-limit, limit) - corner).max_element();
    let mut side = MIN_SIDE;
    while side < f64::from(extent) {
        side *= f64::from(SHAPING_FAN_OUT);
    }

    let edges_of = |(own, shaper): (&&Shaper, u32)| {
        (1..own.points.len() as u32).map(move |end| Edge { shaper, point: end - 1 })
    };
    let edges: Vec<Edge> = shapers.iter().zip(0..).flat_map(edges_of).collect();
    let root = Square { center: corner.as_dvec2() + side / 2.0, side };
    // It ends, since a root that is not split is a leaf.
    let mut coarseness = 1.0;
    loop {
        let builder = Builder { shapers, coarseness, quad_count: AtomicUsize::new(0) };
        match builder.node(root, &builder.clip(&edges, DVec2::INFINITY, root)) {
            Ok(node) => return Ok(Root { corner, side: side as f32, word: write(node, quads) }),
            Err(Overflow::Tree) => coarseness *= f64::from(SHAPING_FAN_OUT),
            Err(Overflow::Leaf) => {
                let problem =
                    format!("more than {MAX_LEAF_EDGES} edges of zones and tracks meet in one place");
                return Err(Error::Input(problem));
            }
        }
    }
}

/// Returns the word that leads to the node.
fn write(node: Node, quads: &mut Vec<Quad>) -> u32 {
    let first = quads.len();
    match node {
        Node::Leaf(runs) if runs.is_empty() => 0,
        Node::Leaf(runs) => {
            quads.extend(runs);
            SHAPING_LEAF | first as u32
        }
        Node::Branch(children) => {
            quads.resize(first + SHAPING_FAN_OUT as usize, [0; 4]);
            for (index, child) in children.into_iter().enumerate() {
                quads[first + index / 4][index % 4] = write(child, quads);
            }
            first as u32
        }
    }
}

impl Builder<'_> {
    fn shaper(&self, edge: Edge) -> &Shaper {
        self.shapers[edge.shaper as usize]
    }

    fn ends(&self, edge: Edge) -> [DVec2; 2] {
        [0, 1].map(|end| self.shaper(edge).points[edge.point as usize + end])
    }

    fn node(&self, square: Square, edges: &[Edge]) -> Result<Node, Overflow> {
        // Smaller squares would all keep an edge that reaches far.
        let is_narrow = |edge: &&Edge| {
            let shaper = self.shaper(**edge);
            edge.point != INVERTED && shaper.row.kind != glsl::SHAPER_MASK && shaper.reach < square.side / 2.0
        };
        let max_edges = if square.side > SPARSE_SIDE * self.coarseness { 0 } else { MAX_UNCROWDED_EDGES };
        let min_side = MIN_SIDE * self.coarseness;
        if square.side <= min_side || edges.iter().filter(is_narrow).count() <= max_edges {
            return self.leaf(square, edges);
        }
        self.count_quads(SHAPING_FAN_OUT as usize)?;
        let child = |index: u32| {
            let side = square.side / f64::from(SHAPING_FAN_OUT);
            let place = UVec2::new(index % SHAPING_FAN_OUT, index / SHAPING_FAN_OUT).as_dvec2();
            let child = Square { center: square.center - square.side / 2.0 + (place + 0.5) * side, side };
            self.node(child, &self.clip(edges, square.center, child))
        };
        let indices = 0..SHAPING_FAN_OUT * SHAPING_FAN_OUT;
        let children: Result<_, _> = match edges.len() < MIN_PARALLEL_EDGES {
            true => indices.map(child).collect(),
            false => indices.into_par_iter().map(child).collect(),
        };
        children.map(Node::Branch)
    }

    fn is_near(&self, edge: Edge, square: Square) -> bool {
        let shaper = self.shaper(edge);
        let [from, to] = self.ends(edge).map(|end| end - square.center);
        let half_side = square.side / 2.0 + shaper.reach + f64::from(glsl::MAX_SHAPING_BLUR);
        let boxes_overlap =
            from.min(to).max_element() <= half_side && from.max(to).min_element() >= -half_side;
        let line_crosses = from.perp_dot(to).abs() <= half_side * (to - from).abs().element_sum();
        boxes_overlap && (line_crosses || shaper.row.kind == glsl::SHAPER_MASK)
    }

    /// Of the edges of a square around `outer_center`, those that a square within it needs.
    fn clip(&self, edges: &[Edge], outer_center: DVec2, square: Square) -> Vec<Edge> {
        let mut kept = Vec::new();
        for of_shaper in edges.chunk_by(|a, b| a.shaper == b.shaper) {
            let is_polygon = self.shaper(of_shaper[0]).row.kind == glsl::SHAPER_POLYGON;
            let mut is_inverted = false;
            for &edge in of_shaper {
                let is_near = edge.point != INVERTED && self.is_near(edge, square);
                if is_near {
                    kept.push(edge);
                }
                is_inverted ^= edge.point == INVERTED
                    || (is_polygon && inverts(self.ends(edge), outer_center.x, square.center, is_near));
            }
            if is_inverted {
                kept.push(Edge { point: INVERTED, ..of_shaper[0] });
            }
        }
        kept
    }

    fn leaf(&self, square: Square, edges: &[Edge]) -> Result<Node, Overflow> {
        if edges.len() > MAX_LEAF_EDGES {
            return Err(Overflow::Leaf);
        }
        // A run of a track is unbroken, so that its length can be counted on.
        let is_one_run = |a: &Edge, b: &Edge| {
            a.shaper == b.shaper && (self.shaper(*a).lengths.is_empty() || a.point + 1 == b.point)
        };
        let mut quads = Vec::new();
        let mut runs = edges.chunk_by(is_one_run).peekable();
        while let Some(run) = runs.next() {
            let is_inverted = run.last().is_some_and(|edge| edge.point == INVERTED);
            let own_edges = &run[..run.len() - usize::from(is_inverted)];
            let start_along = self.shaper(run[0]).lengths.get(run[0].point as usize);
            quads.push(bytemuck::cast(EdgeRunRow {
                shaper: run[0].shaper,
                edge_count: own_edges.len() as u32,
                flags: (u32::from(is_inverted) * glsl::RUN_IS_INVERTED)
                    | (u32::from(runs.peek().is_none()) * glsl::RUN_IS_LAST),
                start_along: start_along.map_or(0.0, |&length| length as f32),
            }));
            for &edge in own_edges {
                quads.push(bytemuck::cast(self.ends(edge).map(|end| (end - square.center).as_vec2())));
            }
        }
        self.count_quads(quads.len())?;
        Ok(Node::Leaf(quads))
    }

    fn count_quads(&self, count: usize) -> Result<(), Overflow> {
        if self.quad_count.fetch_add(count, Ordering::Relaxed) > MAX_QUADS {
            return Err(Overflow::Tree);
        }
        Ok(())
    }
}

/// Whether a polygon's edge counts differently at `center` for the outer square's shader than for the inner one's.
/// `flips_inside` in the shader says how an edge counts.
fn inverts(ends: [DVec2; 2], outer_x: f64, center: DVec2, is_kept: bool) -> bool {
    let [from, to] = ends;
    let is_beyond = |end: DVec2| end.y > center.y;
    let ends_flip = |x: f64| (is_beyond(from) && from.x > x) ^ (is_beyond(to) && to.x > x);
    let crossing = from.x + (to.x - from.x) * ((center.y - from.y) / (to.y - from.y));
    let is_crossed = is_beyond(from) != is_beyond(to) && crossing > center.x;
    ends_flip(outer_x) ^ if is_kept { ends_flip(center.x) } else { is_crossed }
}
