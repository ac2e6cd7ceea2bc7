//! Finds the surface under the pointer, to orbit around it.

use crate::Scene;
use crate::scene::{Bounds, Instance, Mesh};
use glam::{DVec3, Vec3};
use rayon::prelude::*;

/// How far along the unit vector `direction` the first triangle lies.
pub(super) fn distance(scene: &Scene, origin: DVec3, direction: DVec3) -> Option<f64> {
    let scene_ray = Ray { origin: origin - scene.origin, direction };
    let mesh_bounds: Vec<Bounds> = scene.meshes.par_iter().map(Mesh::bounds).collect();
    let candidate = |instance: &Instance| {
        let index = instance.mesh as usize;
        let ray = scene_ray.in_mesh_space(instance)?;
        let entry = ray.enter_box(mesh_bounds.get(index)?)?;
        Some(Candidate { entry, ray, mesh: &scene.meshes[index] })
    };
    let mut candidates: Vec<Candidate> = scene.instances.par_iter().filter_map(candidate).collect();
    candidates.sort_by(|a, b| a.entry.total_cmp(&b.entry));
    let mut nearest = f64::INFINITY;
    for Candidate { entry, ray, mesh } in candidates {
        if entry < nearest {
            nearest = nearest.min(ray.intersect_mesh(mesh));
        }
    }
    nearest.is_finite().then_some(nearest)
}

/// An instance whose bounding box the ray enters, at the distance `entry`.
struct Candidate<'a> {
    entry: f64,
    ray: Ray,
    mesh: &'a Mesh,
}

struct Ray {
    origin: DVec3,
    direction: DVec3,
}

impl Ray {
    /// The direction is not normalised again, so distances along it stay the scene's.
    fn in_mesh_space(&self, instance: &Instance) -> Option<Self> {
        let placement = &instance.scene_from_mesh;
        let mesh_from_scene = placement.matrix3.as_dmat3().try_inverse()?;
        Some(Self {
            origin: mesh_from_scene * (self.origin - placement.translation.as_dvec3()),
            direction: mesh_from_scene * self.direction,
        })
    }

    /// The slab test.
    fn enter_box(&self, bounds: &Bounds) -> Option<f64> {
        let to_min = (bounds.min.as_dvec3() - self.origin) / self.direction;
        let to_max = (bounds.max.as_dvec3() - self.origin) / self.direction;
        let entry = to_min.min(to_max).max_element().max(0.0);
        let exit = to_min.max(to_max).min_element();
        (entry <= exit).then_some(entry)
    }

    /// Infinity if it misses.
    fn intersect_mesh(&self, mesh: &Mesh) -> f64 {
        let hits = mesh.primitives.par_iter().flat_map(|primitive| {
            let (triangles, _) = primitive.indices.as_chunks::<3>();
            let position = |index: u32| primitive.positions[index as usize];
            triangles.par_iter().filter_map(move |corners| self.intersect_triangle(corners.map(position)))
        });
        hits.reduce(|| f64::INFINITY, f64::min)
    }

    /// Möller and Trumbore's test: solves `origin + t * direction = a + u * ab + v * ac` by Cramer's rule.
    fn intersect_triangle(&self, triangle: [Vec3; 3]) -> Option<f64> {
        let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
        let ab = b - a;
        let ac = c - a;
        let a_to_origin = self.origin - a;
        let normal = ab.cross(ac);
        let sweep = a_to_origin.cross(self.direction);
        let determinant = -normal.dot(self.direction);
        let t = normal.dot(a_to_origin) / determinant;
        let u = sweep.dot(ac) / determinant;
        let v = -sweep.dot(ab) / determinant;
        (t > 0.0 && u >= 0.0 && v >= 0.0 && u + v <= 1.0).then_some(t)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Primitive;
    use glam::{Affine3, Quat, dvec3};

    #[test]
    fn the_nearest_triangle_wins_in_a_scene_far_from_zero() {
        let positions = vec![Vec3::ZERO, Vec3::Z, Vec3::X];
        let primitives = vec![Primitive { positions, indices: vec![0, 1, 2], ..Default::default() }];
        let floor = |scale, height| Instance {
            scene_from_mesh: Affine3::from_scale_rotation_translation(
                Vec3::splat(scale),
                Quat::IDENTITY,
                Vec3::Y * height,
            ),
            mesh: 0,
        };
        let scene = Scene {
            meshes: vec![Mesh { primitives, ..Default::default() }],
            instances: vec![floor(10.0, 0.0), floor(2.0, 3.0), floor(0.0, 4.0)],
            origin: DVec3::splat(6e6),
            ..Default::default()
        };
        let down_at = |x, z| distance(&scene, scene.origin + dvec3(x, 5.0, z), DVec3::NEG_Y).map(f64::round);
        assert_eq!([down_at(0.5, 0.5), down_at(1.5, 1.5), down_at(6.0, 6.0)], [Some(2.0), Some(5.0), None]);
    }
}
