//! Finds what lies straight above a point of a mesh.

use crate::geometry::triangle::unit_normal;
use crate::scene::Bounds;
use glam::{UVec2, Vec3, Vec3Swizzles};

/// Steeper faces are walls, which nothing lies under.
const MIN_UPWARD_COSINE: f32 = 0.01;
const TRIANGLES_PER_BIN: usize = 4;
/// Long triangles across the plan fall in many bins. Beyond this many on average, fewer bins bound the work.
const MAX_BINS_PER_TRIANGLE: usize = 32;
/// A fuller bin is a pile of slivers; a sample of them says as much.
const MAX_TESTED: usize = 512;
/// Where a slab rests on a wall, two faces are at one height, up to this share. The wall's top comes first.
const TIE: f32 = 1e-4;

/// Square bins over a mesh's plan.
#[derive(Clone, Copy)]
struct Grid {
    bounds: Bounds,
    side: u32,
}

impl Grid {
    fn fitted_to(triangles: &[[Vec3; 3]]) -> Self {
        let bounds = Bounds::around(triangles.as_flattened().iter().copied());
        let mut grid = Self { bounds, side: (triangles.len() / TRIANGLES_PER_BIN).isqrt().max(1) as u32 };
        let entry_count =
            |grid: Self| triangles.iter().map(|triangle| grid.bins_under(triangle).count()).sum::<usize>();
        while grid.side > 1 && entry_count(grid) > MAX_BINS_PER_TRIANGLE * triangles.len() {
            grid.side /= 2;
        }
        grid
    }

    fn cell_at(self, point: Vec3) -> UVec2 {
        let share = (point - self.bounds.min).xz() / (self.bounds.max - self.bounds.min).xz();
        (share * self.side as f32).as_uvec2().min(UVec2::splat(self.side - 1))
    }

    fn bin_of(self, cell: UVec2) -> usize {
        (cell.y * self.side + cell.x) as usize
    }

    fn bins_under(self, triangle: &[Vec3; 3]) -> impl Iterator<Item = usize> + use<> {
        let bounds = Bounds::around(*triangle);
        let first = self.cell_at(bounds.min);
        let last = self.cell_at(bounds.max);
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| self.bin_of(UVec2::new(x, y))))
    }
}

/// Triangles, binned by where they lie in plan.
pub(super) struct Overhead {
    triangles: Vec<[Vec3; 3]>,
    grid: Grid,
    bins: Vec<Vec<u32>>,
}

struct Ceiling {
    height: f32,
    faces_up: bool,
}

impl Overhead {
    pub fn new(triangles: impl Iterator<Item = [Vec3; 3]>) -> Self {
        let triangles: Vec<_> =
            triangles.filter(|&corners| unit_normal(corners).y.abs() > MIN_UPWARD_COSINE).collect();
        let grid = Grid::fitted_to(&triangles);
        let mut bins = vec![Vec::new(); (grid.side * grid.side) as usize];
        for (triangle, index) in triangles.iter().zip(0..) {
            grid.bins_under(triangle).for_each(|bin| bins[bin].push(index));
        }
        Self { triangles, grid, bins }
    }

    /// Whether `point` is inside a solid: the first surface above it is seen from behind.
    pub fn buries(&self, point: Vec3) -> bool {
        let bin = &self.bins[self.grid.bin_of(self.grid.cell_at(point))];
        let ceilings = bin
            .iter()
            .take(MAX_TESTED)
            .filter_map(|&index| ceiling_over(point, self.triangles[index as usize]));
        let rank = |ceiling: &Ceiling| ceiling.height * if ceiling.faces_up { 1.0 - TIE } else { 1.0 };
        ceilings.min_by(|a, b| rank(a).total_cmp(&rank(b))).is_some_and(|lowest| lowest.faces_up)
    }
}

fn ceiling_over(point: Vec3, triangle: [Vec3; 3]) -> Option<Ceiling> {
    let [a, b, c] = triangle.map(|corner| corner - point);
    let plan_area = |from: Vec3, to: Vec3| to.xz().perp_dot(from.xz());
    let areas = Vec3::new(plan_area(b, c), plan_area(c, a), plan_area(a, b));
    let weights = areas / areas.element_sum();
    let height = weights.dot(Vec3::new(a.y, b.y, c.y));
    let is_overhead = weights.cmpge(Vec3::ZERO).all() && height > 0.0;
    is_overhead.then_some(Ceiling { height, faces_up: areas.element_sum() > 0.0 })
}
