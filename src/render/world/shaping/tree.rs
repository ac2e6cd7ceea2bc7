//! Builds the tree of squares that `glsl/snow/shaping/tree.glsl` walks.
//!
//! An edit overwrites nothing. It appends new nodes for the squares that it touches, up to a new root, and those
//! lead to the old nodes of all other squares.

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
/// The root lies on a grid with this many steps to its side. Where an edit moves it, the whole tree is built again.
const ROOT_STEPS: f64 = 16.0;
/// Every pixel of a leaf looks at all its edges.
const MAX_LEAF_EDGES: usize = 2048;
/// With the most masks, they fit the 128 MiB that every device can read.
const MAX_QUADS: usize = 3_000_000;
/// In metres. That far out, the box around a shaper is rounded by less.
const ROUNDING: f64 = 1.0;
/// Squares with fewer edges are not worth sharing out among the cores.
const MIN_PARALLEL_EDGES: usize = 64;

#[derive(Clone, Copy, Default, PartialEq)]
struct Square {
    center: DVec2,
    side: f64,
}

impl Square {
    fn around(shapers: &[&Shaper]) -> Self {
        let bounds = shapers.iter().map(|shaper| shaper.bounds).fold(Bounds::EMPTY, Bounds::union);
        let limit = Vec2::splat(MAX_EXTENT);
        let [low, high] = [bounds.min, bounds.max].map(|corner| corner.xz().clamp(-limit, limit).as_dvec2());
        let mut side = MIN_SIDE;
        loop {
            // Whole numbers, so that floats hold the centres of all squares exactly.
            let step = (side / ROOT_STEPS).max(1.0);
            let corner = (low / step).floor() * step;
            if (high - corner).max_element() <= side {
                return Self { center: corner + side / 2.0, side };
            }
            side *= f64::from(SHAPING_FAN_OUT);
        }
    }

    fn corner(self) -> DVec2 {
        self.center - self.side / 2.0
    }

    /// They are counted along rows.
    fn child(self, index: u32) -> Self {
        let side = self.side / f64::from(SHAPING_FAN_OUT);
        let place = UVec2::new(index % SHAPING_FAN_OUT, index / SHAPING_FAN_OUT).as_dvec2();
        Self { center: self.corner() + (place + 0.5) * side, side }
    }

    fn touches(self, bounds: &Bounds) -> bool {
        let [low, high] = [bounds.min, bounds.max].map(|corner| corner.xz().as_dvec2() - self.center);
        let half_side = self.side / 2.0 + ROUNDING;
        low.max_element() <= half_side && high.min_element() >= -half_side
    }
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
    /// The word of one that has been written before.
    Kept(u32),
}

/// Where a written tree starts.
#[derive(Clone, Copy, Default)]
pub(super) struct Root {
    square: Square,
    coarseness: f64,
    pub word: u32,
}

/// What a square was before some edits.
struct OldNode<'a> {
    quads: &'a [Quad],
    word: u32,
    /// Around those that touch it.
    edits: Vec<Bounds>,
}

impl OldNode<'_> {
    /// `None` unless it was a branch.
    fn of_child(&self, index: u32, child: Square) -> Option<Self> {
        let is_branch = self.word != 0 && self.word < SHAPING_LEAF;
        is_branch.then(|| Self {
            quads: self.quads,
            word: self.quads[self.word as usize..].as_flattened()[index as usize],
            edits: self.edits.iter().copied().filter(|edit| child.touches(edit)).collect(),
        })
    }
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

impl Root {
    /// Appends a whole tree to `quads`.
    pub fn build(shapers: &[&Shaper], quads: &mut Vec<Quad>) -> crate::Result<Self> {
        let square = Square::around(shapers);
        // It ends, since a root that is not split is a leaf.
        let mut coarseness = 1.0;
        loop {
            match Builder::new(shapers, coarseness).root(square, None) {
                Ok(node) => return Ok(Self { square, coarseness, word: write(node, quads) }),
                Err(Overflow::Tree) => coarseness *= f64::from(SHAPING_FAN_OUT),
                Err(Overflow::Leaf) => {
                    let problem =
                        format!("more than {MAX_LEAF_EDGES} edges of zones and tracks meet in one place");
                    return Err(Error::Input(problem));
                }
            }
        }
    }

    /// Appends what has changed within `edits` to the `quads` that hold this tree. `None` if it must be built anew.
    pub fn edited(self, shapers: &[&Shaper], edits: &[Bounds], quads: &mut Vec<Quad>) -> Option<Self> {
        if Square::around(shapers) != self.square {
            return None;
        }
        let old = OldNode { quads, word: self.word, edits: edits.to_vec() };
        let node = Builder::new(shapers, self.coarseness).root(self.square, Some(old)).ok()?;
        Some(Self { word: write(node, quads), ..self })
    }

    pub fn corner(self) -> Vec2 {
        self.square.corner().as_vec2()
    }

    pub fn side(self) -> f32 {
        self.square.side as f32
    }
}

/// Returns the word that leads to the node.
fn write(node: Node, quads: &mut Vec<Quad>) -> u32 {
    let first = quads.len();
    match node {
        Node::Kept(word) => word,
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

impl<'a> Builder<'a> {
    fn new(shapers: &'a [&'a Shaper], coarseness: f64) -> Self {
        Self { shapers, coarseness, quad_count: AtomicUsize::new(0) }
    }

    fn shaper(&self, edge: Edge) -> &Shaper {
        self.shapers[edge.shaper as usize]
    }

    fn ends(&self, edge: Edge) -> [DVec2; 2] {
        [0, 1].map(|end| self.shaper(edge).points[edge.point as usize + end])
    }

    fn root(&self, square: Square, old: Option<OldNode>) -> Result<Node, Overflow> {
        let edges_of = |(own, shaper): (&&Shaper, u32)| {
            (1..own.points.len() as u32).map(move |end| Edge { shaper, point: end - 1 })
        };
        let edges: Vec<Edge> = self.shapers.iter().zip(0..).flat_map(edges_of).collect();
        self.node(square, &self.clip(&edges, DVec2::INFINITY, square), old)
    }

    fn node(&self, square: Square, edges: &[Edge], old: Option<OldNode>) -> Result<Node, Overflow> {
        // Smaller squares would all keep an edge that reaches far.
        let is_narrow = |edge: &&Edge| {
            let shaper = self.shaper(**edge);
            edge.point != INVERTED && shaper.row.kind != glsl::SHAPER_MASK && shaper.reach < square.side / 2.0
        };
        let max_edges = if square.side > SPARSE_SIDE * self.coarseness { 0 } else { MAX_UNCROWDED_EDGES };
        let min_side = MIN_SIDE * self.coarseness;
        if square.side <= min_side || edges.iter().filter(is_narrow).nth(max_edges).is_none() {
            return self.leaf(square, edges);
        }
        self.count_quads(SHAPING_FAN_OUT as usize)?;
        let child = |index: u32| {
            let child = square.child(index);
            match old.as_ref().and_then(|old| old.of_child(index, child)) {
                Some(old) if old.edits.is_empty() => Ok(Node::Kept(old.word)),
                old => self.node(child, &self.clip(edges, square.center, child), old),
            }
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
        let by_shaper = edges.chunk_by(|a, b| a.shaper == b.shaper);
        for of_shaper in by_shaper.filter(|edges| square.touches(&self.shaper(edges[0]).bounds)) {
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
                shaper: self.shaper(run[0]).first_quad,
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
