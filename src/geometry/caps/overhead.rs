//! Finds what lies straight above a point of a mesh.

use crate::geometry::area_normal;
use crate::scene::Bounds;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

/// Triangles, binned by where they lie in plan.
pub(super) struct Overhead {
    triangles: Vec<[Vec3; 3]>,
    bounds: Bounds,
    side: u32,
    bins: Vec<Vec<u32>>,
}

impl Overhead {
    pub fn new(triangles: impl Iterator<Item = [Vec3; 3]>) -> Self {
        let triangles: Vec<_> =
            triangles.filter(|&it| area_normal(it).normalize_or_zero().y.abs() > 0.01).collect();
        let bounds = Bounds::around(triangles.iter().flatten().copied());
        let side = (triangles.len() as u32 / 4).isqrt().max(1);
        let mut it = Self { triangles, bounds, side, bins: Vec::new() };
        // Long triangles across the plan fall in many bins; then fewer bins bound the work.
        while it.side > 1
            && it.triangles.iter().map(|t| it.bins_under(t).count()).sum::<usize>() > 32 * it.triangles.len()
        {
            it.side /= 2;
        }
        let mut bins = vec![Vec::new(); (it.side * it.side) as usize];
        for (triangle, index) in it.triangles.iter().zip(0..) {
            it.bins_under(triangle).for_each(|bin| bins[bin].push(index));
        }
        Self { bins, ..it }
    }

    fn place(&self, point: Vec3) -> UVec2 {
        let share = (point - self.bounds.min).xz() / (self.bounds.max - self.bounds.min).xz();
        (share * self.side as f32).as_uvec2().min(UVec2::splat(self.side - 1))
    }

    fn bins_under(&self, triangle: &[Vec3; 3]) -> impl Iterator<Item = usize> + use<> {
        let (bounds, side) = (Bounds::around(*triangle), self.side);
        let (low, high) = (self.place(bounds.min), self.place(bounds.max));
        (low.y..=high.y)
            .flat_map(move |row| (low.x..=high.x).map(move |column| (row * side + column) as usize))
    }

    /// Whether `point` is inside a solid: the first surface above it is seen from behind.
    pub fn buries(&self, point: Vec3) -> bool {
        // A bin this full is a pile of slivers; a sample of them says as much.
        const MAX_TESTED: usize = 512;
        let place = self.place(point);
        let bin = &self.bins[(place.y * self.side + place.x) as usize];
        let hit = |&index: &u32| {
            let [a, b, c] = self.triangles[index as usize].map(|corner| corner - point);
            let area = |from: Vec3, to: Vec3| Vec2::perp_dot(to.xz(), from.xz());
            let areas = Vec3::new(area(b, c), area(c, a), area(a, b));
            let weights = areas / areas.element_sum();
            let height = weights.dot(Vec3::new(a.y, b.y, c.y));
            (weights.cmpge(Vec3::ZERO).all() && height > 0.0).then_some((height, areas.element_sum() > 0.0))
        };
        let first = bin.iter().take(MAX_TESTED).filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0));
        first.is_some_and(|(_, faces_up)| faces_up)
    }
}
