//! Finds the surface under the pointer, to orbit around it.

use crate::Scene;
use crate::scene::{Bounds, Instance, Mesh};
use glam::{DVec3, Vec3};
use rayon::prelude::*;

/// How far along the unit vector `direction` the first triangle lies.
pub(super) fn distance(scene: &Scene, from: DVec3, direction: DVec3) -> Option<f64> {
    let boxes: Vec<Bounds> = scene.meshes.par_iter().map(Mesh::bounds).collect();
    let in_box = |instance: &Instance| {
        let (mesh, placement) = (instance.mesh as usize, &instance.scene_from_mesh);
        let mesh_from_scene = placement.matrix3.as_dmat3().try_inverse()?;
        let from = mesh_from_scene * (from - scene.origin - placement.translation.as_dvec3());
        let ray = Ray { from, direction: mesh_from_scene * direction };
        Some((ray.enters(boxes.get(mesh)?)?, ray, &scene.meshes[mesh]))
    };
    let mut candidates: Vec<_> = scene.instances.par_iter().filter_map(in_box).collect();
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut nearest = f64::INFINITY;
    for (entry, ray, mesh) in candidates {
        if entry < nearest {
            nearest = nearest.min(ray.hits_mesh(mesh));
        }
    }
    nearest.is_finite().then_some(nearest)
}

/// A ray in a mesh's space. Its direction is not normalised, so distances along it stay the scene's.
struct Ray {
    from: DVec3,
    direction: DVec3,
}

impl Ray {
    fn enters(&self, bounds: &Bounds) -> Option<f64> {
        let [a, b] = [bounds.min, bounds.max].map(|corner| (corner.as_dvec3() - self.from) / self.direction);
        let (entry, exit) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        (entry <= exit).then_some(entry)
    }

    fn hits_mesh(&self, mesh: &Mesh) -> f64 {
        let hits = mesh.primitives.par_iter().flat_map(|primitive| {
            let (triangles, _) = primitive.indices.as_chunks::<3>();
            triangles
                .par_iter()
                .filter_map(|corners| self.hits(corners.map(|at| primitive.positions[at as usize])))
        });
        hits.reduce(|| f64::INFINITY, f64::min)
    }

    /// Solves `from + t * direction = a + u * (b - a) + v * (c - a)` by Cramer's rule.
    fn hits(&self, triangle: [Vec3; 3]) -> Option<f64> {
        let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
        let (normal, sweep) = ((b - a).cross(c - a), (self.from - a).cross(self.direction));
        let scale = -1.0 / normal.dot(self.direction);
        let [t, u, v] = [normal.dot(self.from - a), sweep.dot(c - a), sweep.dot(a - b)].map(|it| it * scale);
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
