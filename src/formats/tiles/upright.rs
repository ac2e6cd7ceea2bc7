//! Moves a model from the tileset's world into the scene, where +Y is up.
//!
//! The Earth falls 8 cm away from a plane in a kilometre, so tiles that were each turned as a whole would part at
//! their edges. A mesh is therefore bent onto the map vertex by vertex. Only repeated meshes stay rigid, as instances.

use super::models::Model;
use super::tree::UpAxis;
use crate::place::{MapFrame, Site, geodetic};
use crate::scene::{Bounds, Mesh, Primitive, Scene, WorldBounds};
use glam::{DAffine3, DMat3, DVec3, Vec3, Vec3Swizzles};
use rayon::prelude::*;

/// In metres. Within this distance the Earth is flat to a millimetre.
const MAX_RIGID_REACH: f64 = 100.0;
/// A wide mesh with up to this many copies is bent once for each.
const MAX_BENT_COPIES: usize = 8;
/// In metres, for a tileset that is not on the Earth.
const MAX_LOCAL_DISTANCE: f64 = 1e9;
const MAX_STRETCH: f64 = 1e12;

/// A model in the scene's absolute coordinates.
#[derive(Default)]
pub struct Upright {
    /// It has no instances.
    pub scene: Scene,
    /// The transform of each instance, and the index of its mesh.
    pub instances: Vec<(DAffine3, u32)>,
    /// How many instances are left out, as they have no position in the scene.
    pub out_of_range: usize,
}

/// Without a `site`, the world is not the Earth but has Z up.
pub fn set_upright(model: Model, site: Option<&Site>) -> Upright {
    let Model { mut scene, copies, .. } = model;
    let meshes = std::mem::take(&mut scene.meshes);
    let mut transforms_by_mesh = vec![Vec::new(); meshes.len()];
    for instance in std::mem::take(&mut scene.instances) {
        let model_from_mesh = instance.scene_from_mesh.as_daffine3();
        transforms_by_mesh[instance.mesh as usize].extend(copies.iter().map(|&copy| copy * model_from_mesh));
    }

    let mut upright = Upright { scene, ..Upright::default() };
    for (mesh, transforms) in meshes.into_iter().zip(transforms_by_mesh) {
        match site {
            Some(site) => upright.add_from_earth(mesh, &transforms, site),
            None => upright.add_from_z_up(mesh, &transforms),
        }
    }
    upright
}

impl Upright {
    fn add_from_z_up(&mut self, mesh: Mesh, transforms: &[DAffine3]) {
        let scene_from_world = DAffine3::from_mat3(UpAxis::Y.turn().transpose());
        let bounds = mesh.bounds();
        let turned = transforms.iter().map(|&transform| scene_from_world * transform);
        let placed: Vec<_> =
            turned.filter(|transform| is_within(MAX_LOCAL_DISTANCE, &bounds, transform)).collect();
        self.out_of_range += transforms.len() - placed.len();
        self.add(mesh, placed);
    }

    fn add_from_earth(&mut self, mesh: Mesh, transforms: &[DAffine3], site: &Site) {
        let bounds = mesh.bounds();
        let place = |&earth_from_mesh: &DAffine3| Placement::new(earth_from_mesh, &bounds, &site.frame);
        let mut placements: Vec<Placement> = transforms.par_iter().filter_map(place).collect();
        self.out_of_range += transforms.len() - placements.len();
        placements.retain(|placement| site.includes(placement.center.xz(), placement.reach));

        let is_wide = placements.iter().any(|placement| placement.reach > MAX_RIGID_REACH);
        let is_bent = transforms.len() == 1 || (is_wide && placements.len() <= MAX_BENT_COPIES);
        if !is_bent {
            return self.add(mesh, placements.iter().map(|placement| placement.rigid).collect());
        }
        for (mut mesh, placement) in std::iter::repeat_n(mesh, placements.len()).zip(placements) {
            match mesh.primitives.iter_mut().try_for_each(|primitive| placement.bend(primitive, &site.frame))
            {
                Some(()) => self.add(mesh, vec![DAffine3::from_translation(placement.anchor())]),
                None => self.out_of_range += 1,
            }
        }
    }

    fn add(&mut self, mesh: Mesh, transforms: Vec<DAffine3>) {
        if !transforms.is_empty() {
            let index = self.scene.meshes.len() as u32;
            self.instances.extend(transforms.into_iter().map(|transform| (transform, index)));
            self.scene.meshes.push(mesh);
        }
    }
}

/// Whether a mesh with `bounds` stays within `distance` of zero along each axis. False for NaN too.
fn is_within(distance: f64, bounds: &Bounds, transform: &DAffine3) -> bool {
    let placed = WorldBounds::placed(bounds, transform);
    let stretch = transform.matrix3.abs() * DVec3::ONE + transform.translation.abs();
    transform.is_finite()
        && stretch.max_element() <= MAX_STRETCH
        && placed.min.min_element() >= -distance
        && placed.max.max_element() <= distance
}

/// One copy of a mesh on the map.
struct Placement {
    earth_from_mesh: DAffine3,
    /// Into the scene. It is exact at the centre.
    rigid: DAffine3,
    center: DVec3,
    reach: f64,
}

impl Placement {
    /// `None` if it is off the map.
    fn new(earth_from_mesh: DAffine3, bounds: &Bounds, frame: &MapFrame) -> Option<Self> {
        let mesh_center = bounds.center().as_dvec3();
        let earth_center = earth_from_mesh.transform_point3(mesh_center);
        let center = frame.position_of(earth_center)?;
        let matrix = frame.rotation_at(geodetic(earth_center).0) * earth_from_mesh.matrix3;
        let rigid = DAffine3::from_mat3_translation(matrix, center - matrix * mesh_center);
        let reach = WorldBounds::placed(bounds, &rigid).reach_from(center);
        let is_on_map = is_within(MapFrame::MAX_DISTANCE, bounds, &rigid);
        is_on_map.then_some(Self { earth_from_mesh, rigid, center, reach })
    }

    /// What bent vertices are relative to. Whole metres are exact in an instance's `f32`.
    fn anchor(&self) -> DVec3 {
        self.center.round()
    }

    /// `None` if a vertex is off the map.
    fn bend(&self, primitive: &mut Primitive, frame: &MapFrame) -> Option<()> {
        const VERTICES_PER_JOB: usize = 4096;
        let anchor = self.anchor();
        primitive.positions.par_iter_mut().with_min_len(VERTICES_PER_JOB).try_for_each(|position| {
            let on_earth = self.earth_from_mesh.transform_point3(position.as_dvec3());
            *position = (frame.position_of(on_earth)? - anchor).as_vec3();
            Some(())
        })?;
        turn_directions(primitive, self.rigid.matrix3);
        Some(())
    }
}

/// Does to normals, tangents and winding what an instance with `matrix` would do.
fn turn_directions(primitive: &mut Primitive, matrix: DMat3) {
    let turned =
        |matrix: DMat3, direction: Vec3| (matrix * direction.as_dvec3()).normalize_or(DVec3::Y).as_vec3();
    let normal_matrix = matrix.inverse().transpose();
    let is_mirrored = matrix.determinant() < 0.0;
    for normal in &mut primitive.normals {
        *normal = turned(normal_matrix, *normal);
    }
    for tangent in &mut primitive.tangents {
        let handedness = if is_mirrored { -tangent.w } else { tangent.w };
        *tangent = turned(matrix, tangent.truncate()).extend(handedness);
    }
    if is_mirrored {
        primitive.indices.chunks_exact_mut(3).for_each(<[u32]>::reverse);
    }
}
