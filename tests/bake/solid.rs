//! Questions about a mesh, answered by brute force. The unit tests of meshing share this file.

use glam::{Vec2, Vec3, Vec3Swizzles};
use std::collections::HashMap;
use std::hash::Hash;

pub struct Solid<'a> {
    pub positions: &'a [Vec3],
    pub indices: &'a [u32],
}

/// Where a vertical line goes through a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub y: f32,
    pub faces_up: bool,
}

impl Solid<'_> {
    fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.indices
            .as_chunks::<3>()
            .0
            .iter()
            .map(|corners| corners.map(|index| self.positions[index as usize]))
    }

    /// How often each directed edge is used, when vertices with equal keys are one.
    fn edge_counts<Key: Copy + Eq + Hash>(&self, key: impl Fn(u32) -> Key) -> HashMap<[Key; 2], usize> {
        let mut counts = HashMap::new();
        for &[a, b, c] in self.indices.as_chunks().0 {
            for edge in [[a, b], [b, c], [c, a]] {
                *counts.entry(edge.map(&key)).or_default() += 1;
            }
        }
        counts
    }

    fn welded_edge_counts(&self) -> HashMap<[[u32; 3]; 2], usize> {
        self.edge_counts(|index| self.positions[index as usize].to_array().map(f32::to_bits))
    }

    #[track_caller]
    pub fn assert_closed(&self) {
        fn open_edges<Key: Copy + Eq + Hash>(counts: &HashMap<[Key; 2], usize>) -> usize {
            counts.iter().filter(|&(&[from, to], count)| counts.get(&[to, from]) != Some(count)).count()
        }
        assert_eq!(open_edges(&self.edge_counts(|index| index)), 0, "open edges by index");
        assert_eq!(open_edges(&self.welded_edge_counts()), 0, "open edges by position");
        assert!(self.positions.iter().all(|position| position.is_finite()));
    }

    pub fn non_manifold_edges(&self) -> usize {
        self.welded_edge_counts().values().filter(|&&count| count > 1).count() / 2
    }

    pub fn triangles_without_area(&self) -> usize {
        self.triangles().filter(|&[a, b, c]| (b - a).cross(c - a).length() < 1e-10).count()
    }

    /// It is negative if the mesh is inside out.
    pub fn volume(&self) -> f64 {
        let cone = |corners: [Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            a.dot(b.cross(c)) / 6.0
        };
        self.triangles().map(cone).sum()
    }

    /// From the top down.
    pub fn crossings(&self, place: Vec2) -> Vec<Crossing> {
        let cross = |corners: [Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| (corner.xz() - place).as_dvec2());
            let areas = glam::dvec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let weights = areas / areas.element_sum();
            let y = weights.as_vec3().dot(corners.map(|corner| corner.y).into());
            let is_inside = weights.to_array().iter().all(|weight| (0.0..=1.0).contains(weight));
            is_inside.then_some(Crossing { y, faces_up: areas.element_sum() < 0.0 })
        };
        let mut crossings: Vec<Crossing> = self.triangles().filter_map(cross).collect();
        crossings.sort_by(|a, b| b.y.total_cmp(&a.y));
        crossings
    }

    /// The top and the underside of the highest layer.
    #[track_caller]
    pub fn highest_layer(&self, place: Vec2) -> Option<[f32; 2]> {
        match self.crossings(place)[..] {
            [] => None,
            [top, underside, ..] if top.faces_up && !underside.faces_up => Some([top.y, underside.y]),
            ref others => panic!("the mesh is inside out at {place}: {others:?}"),
        }
    }
}

/// Points that fill a rectangle evenly, and lie on no grid.
pub fn places(min: impl Into<Vec2>, max: impl Into<Vec2>, count: u16) -> impl Iterator<Item = Vec2> {
    const PLASTIC_STEPS: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);
    let min = min.into();
    let size = max.into() - min;
    (1..=count).map(move |number| min + size * (PLASTIC_STEPS * f32::from(number)).fract())
}
