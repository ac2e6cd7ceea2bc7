//! Looks at a scene from above, square by square, to find its ground and its buildings.

use super::map::Rectangle;
use super::polygon::edges_of;
use crate::scene::{Bounds, Instance, Material, Mesh, Scene};
use glam::{DVec2, DVec3, I64Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

/// The cosine to the vertical under which a face is a wall.
const MAX_WALL_COSINE: f64 = 0.25;

/// A triangle in absolute coordinates.
#[derive(Clone, Copy)]
pub struct Face<'a> {
    pub corners: [DVec3; 3],
    pub material: &'a Material,
}

/// The triangles of the meshes that are wanted. A mesh that is repeated, such as a tree, is only two crossed walls across its box.
pub fn faces(scene: &Scene, is_wanted: impl Fn(&Instance) -> bool) -> impl Iterator<Item = Face<'_>> {
    let mut uses = vec![0usize; scene.meshes.len()];
    scene.instances.iter().for_each(|instance| uses[instance.mesh as usize] += 1);
    let stand_in = |(mesh, uses): (&Mesh, usize)| {
        let largest = mesh.primitives.iter().max_by_key(|primitive| primitive.indices.len())?;
        (uses > 1).then(|| (crossed_walls(&mesh.bounds()), largest.material))
    };
    let stand_ins: Vec<_> = scene.meshes.iter().zip(uses).map(stand_in).collect();
    let wanted = scene.instances.iter().filter(move |instance| is_wanted(instance));
    wanted.flat_map(move |instance| {
        let stand_in = stand_ins[instance.mesh as usize];
        let parts =
            if stand_in.is_some() { &[] } else { &scene.meshes[instance.mesh as usize].primitives[..] };
        let real = parts.iter().flat_map(|part| {
            let triangles = part.indices.as_chunks::<3>().0.iter();
            triangles.map(|triangle| (triangle.map(|index| part.positions[index as usize]), part.material))
        });
        let crossed = stand_in.into_iter().flat_map(|(walls, material)| walls.map(|wall| (wall, material)));
        let place = |corner| scene.origin + instance.scene_from_mesh.transform_point3(corner).as_dvec3();
        real.chain(crossed).map(move |(corners, material)| Face {
            corners: corners.map(place),
            material: &scene.materials[material as usize],
        })
    })
}

/// Those of the instances whose boxes reach into `window`.
pub fn faces_near(scene: &Scene, window: Rectangle) -> impl Iterator<Item = Face<'_>> {
    let boxes: Vec<Bounds> = scene.meshes.par_iter().map(Mesh::bounds).collect();
    faces(scene, move |instance| {
        let Some(Bounds { min, max }) = instance.bounds_among(&boxes) else { return false };
        let plan = Rectangle::around([min, max].map(|corner| (scene.origin + corner.as_dvec3()).xz()));
        !plan.intersection(window).is_empty()
    })
}

fn crossed_walls(&Bounds { min, max }: &Bounds) -> [[Vec3; 3]; 4] {
    let diagonals = [[min, max.with_y(min.y)], [min.with_x(max.x), min.with_z(max.z)]];
    let [first, second] =
        diagonals.map(|[a, b]| [[a, b, b.with_y(max.y)], [a, b.with_y(max.y), a.with_y(max.y)]]);
    [first[0], first[1], second[0], second[1]]
}

impl Face<'_> {
    fn area_normal(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a) / 2.0
    }

    pub fn area(&self) -> f64 {
        self.area_normal().length()
    }

    pub fn is_wall(&self) -> bool {
        self.area_normal().y.abs() < MAX_WALL_COSINE * self.area()
    }

    pub fn faces_up(&self) -> bool {
        self.area_normal().y > 0.0
    }

    pub fn center(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / 3.0
    }

    pub fn bounds(&self) -> Rectangle {
        Rectangle::around(self.corners.map(|corner| corner.xz()))
    }

    /// Visits points of the face within `window`: along its edges, and over the middle of each square of `size`.
    pub fn sample(&self, window: Rectangle, size: f64, mut visit: impl FnMut(I64Vec2, DVec3)) {
        let seen = self.bounds().intersection(window);
        if seen.is_empty() {
            return;
        }
        let max_steps = 2.0 * window.size().length() / size;
        for [from, to] in edges_of(&self.corners) {
            let steps = (from.xz().distance(to.xz()) / size).ceil().clamp(1.0, max_steps.max(1.0));
            let points = (0..steps as usize).map(|step| from.lerp(to, step as f64 / steps));
            for point in points.filter(|point| window.distance_to(point.xz()) == 0.0) {
                visit(square_of(point.xz(), size), point);
            }
        }
        if self.is_wall() {
            return;
        }
        let [first, last] = [seen.min, seen.max].map(|corner| square_of(corner, size));
        for square in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| I64Vec2::new(x, y))) {
            let middle = (square.as_dvec2() + 0.5) * size;
            let weights = barycentric(self.corners.map(|corner| corner.xz()), middle);
            if weights.cmpge(DVec3::ZERO).all() {
                let y = weights.dot(self.corners.map(|corner| corner.y).into());
                visit(square, lifted(middle, y));
            }
        }
    }
}

pub fn square_of(point: DVec2, size: f64) -> I64Vec2 {
    (point / size).floor().as_i64vec2()
}

/// The squares up to `reach` away from `middle` in x and z, itself included.
pub fn squares_around(middle: I64Vec2, reach: i64) -> impl Iterator<Item = I64Vec2> + Clone {
    (-reach..=reach)
        .flat_map(move |y| (-reach..=reach).map(move |x| middle.saturating_add(I64Vec2::new(x, y))))
}

/// The point of the scene at `y` over a point of the map.
pub fn lifted(point: DVec2, y: f64) -> DVec3 {
    DVec3::new(point.x, y, point.y)
}

/// The weights of a triangle's corners that give `point`.
pub fn barycentric(corners: [DVec2; 3], point: DVec2) -> DVec3 {
    let [a, b, c] = corners.map(|corner| corner - point);
    let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    areas / areas.element_sum()
}
