//! A building's triangles, by material. They have no normals, so they are shaded flat and can share corners.

use crate::place::polygon::{Ring, triangulate};
use crate::place::top_view::lifted;
use crate::scene::Primitive;
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

#[derive(Default)]
pub struct Shell {
    pub primitives: Vec<Primitive>,
}

/// A material's index, and a linear colour.
#[derive(Clone, Copy)]
pub struct Finish {
    pub material: u32,
    pub color: Vec3,
}

/// Which way a face that is not upright looks.
#[derive(Clone, Copy, PartialEq)]
pub enum Facing {
    Up,
    Down,
}

impl Shell {
    /// An outline and its holes, as they are seen from above.
    pub fn cover(&mut self, finish: Finish, rings: &[Vec<DVec3>], facing: Facing) {
        let plan: Vec<Ring> =
            rings.iter().map(|ring| ring.iter().map(|corner| corner.xz()).collect()).collect();
        // What is positive on the map is clockwise from above.
        let wound = |[a, b, c]: [u32; 3]| if facing == Facing::Up { [a, c, b] } else { [a, b, c] };
        self.add(finish, &rings.concat(), triangulate(&plan).into_iter().map(wound));
    }

    /// The same, with the y of each corner from `height_at`.
    pub fn drape(
        &mut self,
        finish: Finish,
        rings: &[Ring],
        facing: Facing,
        height_at: impl Fn(DVec2) -> f64,
    ) {
        let raised = |ring: &Ring| ring.iter().map(|&corner| lifted(corner, height_at(corner))).collect();
        self.cover(finish, &rings.iter().map(raised).collect::<Vec<_>>(), facing);
    }

    /// The face between two edges that run as an outline does. An edge may be a point, and their ends may meet.
    pub fn band(&mut self, finish: Finish, lower: [DVec3; 2], upper: [DVec3; 2]) -> &mut Primitive {
        let corners = [lower[1], lower[0], upper[0], upper[1]];
        let has_area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| corners[index as usize]);
            a != b && b != c && c != a
        };
        self.add(finish, &corners, [[0, 1, 2], [0, 2, 3]].into_iter().filter(has_area))
    }

    /// An upright wall on an outline's `edge`, between two heights.
    pub fn wall(&mut self, finish: Finish, edge: [DVec2; 2], [low, high]: [f64; 2]) -> &mut Primitive {
        self.band(finish, edge.map(|end| lifted(end, low)), edge.map(|end| lifted(end, high)))
    }

    /// The same with a texture, given its coordinates at the lower left and the upper right.
    pub fn facade(&mut self, finish: Finish, edge: [DVec2; 2], heights: [f64; 2], [start, end]: [Vec2; 2]) {
        self.wall(finish, edge, heights).uv0.extend([start, start.with_x(end.x), end, end.with_x(start.x)]);
    }

    fn add(
        &mut self,
        finish: Finish,
        corners: &[DVec3],
        triangles: impl Iterator<Item = [u32; 3]>,
    ) -> &mut Primitive {
        let primitive = Primitive::of_material(&mut self.primitives, finish.material);
        let first = primitive.positions.len() as u32;
        primitive.indices.extend(triangles.flatten().map(|index| first + index));
        primitive.positions.extend(corners.iter().map(|corner| corner.as_vec3()));
        primitive.colors.resize(primitive.positions.len(), finish.color.extend(1.0));
        primitive
    }
}
