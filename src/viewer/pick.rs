//! Finds the surfaces under the pointer, to orbit around them or to draw on them.

use crate::Scene;
use crate::scene::{Bounds, Instance, Material, Mesh, Primitive};
use glam::{DMat3, DVec3, Vec3};
use rayon::prelude::*;

/// Neighbours in a scene's list mostly stand together, so one box around a run of them lets most rays pass it.
const INSTANCES_IN_RUN: usize = 256;
/// Such a box is rounded by less than this share of its coordinates.
const ROUNDING: f32 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

/// Where a ray meets a triangle.
pub(super) struct Hit {
    pub distance: f64,
    pub position: DVec3,
    /// On the side that the ray comes from.
    pub normal: DVec3,
}

/// What every pick in one scene needs to know.
pub(super) struct Picker {
    mesh_bounds: Vec<Bounds>,
    run_bounds: Vec<Bounds>,
    /// Meshes, in order.
    backdrops: Vec<u32>,
}

impl Picker {
    pub fn new(scene: &Scene) -> Self {
        let mesh_bounds: Vec<_> = scene.meshes.par_iter().map(Mesh::bounds).collect();
        let around = |run: &[Instance]| {
            let placed = run.iter().filter_map(|instance| instance.bounds_among(&mesh_bounds));
            let bounds = placed.fold(Bounds::EMPTY, Bounds::union);
            bounds.grown(ROUNDING * bounds.min.abs().max(bounds.max.abs()).max_element())
        };
        let run_bounds = scene.instances.par_chunks(INSTANCES_IN_RUN).map(around).collect();
        Self { mesh_bounds, run_bounds, backdrops: scene.backdrops() }
    }

    /// All that `ray` meets, the nearest first. It passes what is hidden, and backdrops.
    pub fn hits(&self, scene: &Scene, ray: &Ray) -> Vec<Hit> {
        let of_instance = |instance| self.hit_instance(scene, instance, ray).unwrap_or_default();
        let in_scene = Ray { origin: ray.origin - scene.origin, ..*ray };
        let runs = scene.instances.par_chunks(INSTANCES_IN_RUN).zip(&self.run_bounds);
        let nearby = runs.filter(|(_, bounds)| in_scene.enter_box(bounds).is_some());
        let mut hits: Vec<Hit> = nearby.flat_map_iter(|(run, _)| run.iter().flat_map(of_instance)).collect();
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        hits
    }

    fn hit_instance(&self, scene: &Scene, instance: &Instance, ray: &Ray) -> Option<Vec<Hit>> {
        let placement = &instance.scene_from_mesh;
        let mesh_from_scene = placement.matrix3.as_dmat3().try_inverse()?;
        let mesh_ray = ray.in_mesh_space(mesh_from_scene, scene.origin + placement.translation.as_dvec3());
        mesh_ray.enter_box(self.mesh_bounds.get(instance.mesh as usize)?)?;

        let is_backdrop = self.backdrops.binary_search(&instance.mesh).is_ok();
        let is_solid = |material: &Material| !material.hidden && !material.backdrop.unwrap_or(is_backdrop);
        let primitives = scene.meshes[instance.mesh as usize].primitives.par_iter();
        let solid =
            primitives.filter(|part| scene.materials.get(part.material as usize).is_none_or(is_solid));
        let in_scene = |(distance, mesh_normal): (f64, DVec3)| {
            let normal = (mesh_from_scene.transpose() * mesh_normal).normalize_or_zero();
            let facing = -normal.dot(ray.direction).signum();
            Hit { distance, position: ray.origin + ray.direction * distance, normal: normal * facing }
        };
        Some(solid.flat_map(|primitive| mesh_ray.intersect_primitive(primitive)).map(in_scene).collect())
    }
}

impl Ray {
    /// The direction is not normalised again, so distances along it stay the scene's.
    fn in_mesh_space(&self, mesh_from_scene: DMat3, mesh_origin: DVec3) -> Self {
        Self {
            origin: mesh_from_scene * (self.origin - mesh_origin),
            direction: mesh_from_scene * self.direction,
        }
    }

    /// The slab test.
    fn enter_box(&self, bounds: &Bounds) -> Option<f64> {
        let to_min = (bounds.min.as_dvec3() - self.origin) / self.direction;
        let to_max = (bounds.max.as_dvec3() - self.origin) / self.direction;
        let entry = to_min.min(to_max).max_element().max(0.0);
        let exit = to_min.max(to_max).min_element();
        (entry <= exit).then_some(entry)
    }

    /// The distance and the normal of each triangle that it meets.
    fn intersect_primitive(&self, primitive: &Primitive) -> impl ParallelIterator<Item = (f64, DVec3)> {
        let (triangles, _) = primitive.indices.as_chunks::<3>();
        let position = |index: u32| primitive.positions[index as usize];
        triangles.par_iter().filter_map(move |corners| self.intersect_triangle(corners.map(position)))
    }

    /// Möller and Trumbore's test: solves `origin + t * direction = a + u * ab + v * ac` by Cramer's rule.
    fn intersect_triangle(&self, triangle: [Vec3; 3]) -> Option<(f64, DVec3)> {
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
        (t > 0.0 && u >= 0.0 && v >= 0.0 && u + v <= 1.0).then_some((t, normal))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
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
            materials: vec![Material::default()],
            origin: DVec3::splat(6e6),
            ..Default::default()
        };
        let down_at = |x, z| {
            let ray = Ray { origin: scene.origin + dvec3(x, 5.0, z), direction: DVec3::NEG_Y };
            Picker::new(&scene).hits(&scene, &ray).first().map(|hit| hit.distance.round())
        };
        assert_eq!([down_at(0.5, 0.5), down_at(1.5, 1.5), down_at(6.0, 6.0)], [Some(2.0), Some(5.0), None]);
    }

    #[test]
    fn every_instance_of_several_runs_is_found() {
        let positions = vec![Vec3::ZERO, Vec3::Z, Vec3::X];
        let primitives = vec![Primitive { positions, indices: vec![0, 1, 2], ..Default::default() }];
        let steps = 0..2 * INSTANCES_IN_RUN + 1;
        let corner = |step: usize| Vec3::new(1.0, -1.0, 0.0) * step as f32;
        let stair = |step| Instance { scene_from_mesh: Affine3::from_translation(corner(step)), mesh: 0 };
        let scene = Scene {
            meshes: vec![Mesh { primitives, ..Default::default() }],
            instances: steps.clone().map(stair).collect(),
            origin: DVec3::splat(6e6),
            ..Default::default()
        };
        let picker = Picker::new(&scene);
        for step in steps {
            let origin = scene.origin + dvec3(step as f64 + 0.25, 1.0, 0.25);
            let hits = picker.hits(&scene, &Ray { origin, direction: DVec3::NEG_Y });
            assert_eq!(hits.iter().map(|hit| hit.distance).collect::<Vec<_>>(), [step as f64 + 1.0]);
        }
    }
}
