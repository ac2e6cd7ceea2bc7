//! The outer side of the snow as an indexed mesh, which is open where it meets the scene.

use crate::geometry::UnionFind;
use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

const UNUSED: u32 = u32::MAX;

/// What a vertex has to do with the next chunk.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Seam {
    #[default]
    None,
    /// It lies on a straight piece of the seam, and may be removed.
    Straight,
    /// Both chunks keep it.
    Corner,
}

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    /// Where it rests on the scene.
    pub foot: Vec3,
    pub normal: Vec3,
    pub seam: Seam,
}

impl Vertex {
    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        // Unlike `Vec3::lerp`, this keeps a coordinate that both ends have exactly.
        let mix = |from: Vec3, to: Vec3| from + (to - from) * share;
        Self {
            position: mix(self.position, other.position),
            foot: mix(self.foot, other.foot),
            normal: mix(self.normal, other.normal),
            seam: Seam::None,
        }
    }

    /// Above its foot. It is negative on an icicle.
    pub fn height(&self) -> f32 {
        self.position.y - self.foot.y
    }

    pub fn thickness(&self) -> f32 {
        self.position.distance(self.foot)
    }

    /// Whether it is straight above or below its foot, unlike a vertex of a rim.
    pub fn is_plumb(&self, slack: f32) -> bool {
        self.position.xz().abs_diff_eq(self.foot.xz(), slack)
    }

    /// Whether it is on the top of the snow, and not on a rim or at the foot of one.
    pub fn is_on_top(&self, slack: f32) -> bool {
        const MIN_NORMAL_Y: f32 = 0.1;
        self.is_plumb(slack) && self.normal.y > MIN_NORMAL_Y
    }
}

#[derive(Default)]
pub struct Sheet {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl Sheet {
    pub fn add(&mut self, vertex: Vertex) -> u32 {
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [&Vertex; 3] {
        triangle.map(|index| &self.vertices[index as usize])
    }

    pub fn positions(&self) -> Vec<[f32; 3]> {
        self.vertices.iter().map(|vertex| vertex.position.to_array()).collect()
    }

    pub fn weld_by_position(&mut self) {
        let positions = self.positions();
        weld_by_position(&mut self.triangles, &positions);
    }

    pub fn remove_unused_vertices(&mut self) {
        *self = self.extract(&self.triangles, &mut vec![UNUSED; self.vertices.len()]);
    }

    /// Its connected parts.
    pub fn into_parts(self) -> impl Iterator<Item = Self> {
        let mut sets = UnionFind::new(self.vertices.len());
        self.triangles.iter().for_each(|triangle| sets.join_all(triangle));
        let mut by_part: FxHashMap<u32, Vec<[u32; 3]>> = FxHashMap::default();
        for &triangle in &self.triangles {
            by_part.entry(sets.find(triangle[0])).or_default().push(triangle);
        }
        let mut new_indices = vec![UNUSED; self.vertices.len()];
        by_part.into_values().map(move |triangles| self.extract(&triangles, &mut new_indices))
    }

    fn extract(&self, triangles: &[[u32; 3]], new_indices: &mut [u32]) -> Self {
        let mut part = Self::default();
        for triangle in triangles {
            let corners = triangle.map(|old| {
                let new = &mut new_indices[old as usize];
                if *new == UNUSED {
                    *new = part.add(self.vertices[old as usize]);
                }
                *new
            });
            part.triangles.push(corners);
        }
        part
    }

    pub fn border(&self) -> Vec<[u32; 2]> {
        unpaired(self.triangles.iter().copied().flat_map(edges))
    }
}

pub fn edges([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// The edges that are left when each has cancelled one that runs the other way.
pub fn unpaired(edges: impl Iterator<Item = [u32; 2]>) -> Vec<[u32; 2]> {
    let mut balances: FxHashMap<[u32; 2], i32> = FxHashMap::default();
    for [from, to] in edges {
        *balances.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
    }
    let left_over = |([low, high], balance): ([u32; 2], i32)| {
        let edge = if balance > 0 { [low, high] } else { [high, low] };
        std::iter::repeat_n(edge, balance.unsigned_abs() as usize)
    };
    balances.into_iter().flat_map(left_over).collect()
}

/// Makes one vertex of those at one position, and drops the triangles that this leaves with two corners.
pub fn weld_by_position(triangles: &mut Vec<[u32; 3]>, positions: &[[f32; 3]]) {
    if triangles.is_empty() {
        return;
    }
    let welded = meshopt::generate_position_remap_decoder(positions);
    triangles.retain_mut(|triangle| {
        *triangle = triangle.map(|index| welded[index as usize]);
        edges(*triangle).iter().all(|[from, to]| from != to)
    });
}
