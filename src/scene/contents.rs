//! The scene and its instances.

use super::bounds::Bounds;
use super::camera::Camera;
use super::camera_path::CameraPath;
use super::lamp::Lamp;
use super::material::{Image, Material};
use super::mesh::Mesh;
use super::place::Place;
use super::provenance::{OutsideFile, Recipe};
use super::shaping::{Track, Zone};
use crate::Settings;
use glam::{Affine3, DVec3};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// The most instances that a scene may hold.
pub const MAX_INSTANCES: usize = 32_000_000;

/// The most buildings that a city may have: with its trees and lamps, that about fills a scene.
pub const MAX_BUILDINGS: usize = 16_000_000;

/// One placed mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// Places the mesh, relative to [`Scene::origin`]. It may stretch, shear and mirror.
    pub scene_from_mesh: Affine3,
    /// An index into [`Scene::meshes`].
    pub mesh: u32,
}

impl Instance {
    /// Its box, given that of each mesh. `None` if its mesh is missing.
    pub(crate) fn bounds_among(&self, mesh_bounds: &[Bounds]) -> Option<Bounds> {
        Some(mesh_bounds.get(self.mesh as usize)?.transformed(&self.scene_from_mesh))
    }
}

/// Everything that a picture depends on.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The shapes that instances place.
    pub meshes: Vec<Mesh>,
    /// The materials that primitives name.
    pub materials: Vec<Material>,
    /// The images that textures name.
    pub images: Vec<Arc<Image>>,
    /// The placed meshes.
    pub instances: Vec<Instance>,
    /// Where the snow is cleared or heaped, in absolute coordinates.
    pub zones: Vec<Zone>,
    /// The marks in it, likewise.
    pub tracks: Vec<Track>,
    /// The lamps, likewise.
    pub lamps: Vec<Lamp>,
    /// The cameras, in absolute coordinates. The first is the default.
    pub cameras: Vec<Camera>,
    /// How cameras move, by camera name.
    pub camera_paths: BTreeMap<String, CameraPath>,
    /// The absolute position that instances are relative to, so that `f32` is enough far from zero.
    pub origin: DVec3,
    /// Where on the Earth it is, and whose data it holds.
    pub place: Place,
    /// Snow and light.
    pub settings: Settings,
    /// Every file that was read, for a program that reloads the scene when one changes.
    pub sources: Vec<PathBuf>,
    /// Those of them that [`Scene::export`] refuses to pass on.
    pub outside_files: Vec<OutsideFile>,
    /// What the scene was loaded from, for [`Scene::save_settings`].
    pub recipe: Recipe,
}

impl Scene {
    /// The triangles of the whole scene at full detail, every instance counted.
    pub fn triangle_count(&self) -> u64 {
        let counts: Vec<u64> = self.meshes.par_iter().map(|mesh| mesh.triangle_count() as u64).collect();
        self.instances.par_iter().filter_map(|instance| counts.get(instance.mesh as usize)).sum()
    }

    /// A box around every instance, relative to [`Scene::origin`].
    pub fn bounds(&self) -> Bounds {
        let boxes: Vec<Bounds> = self.meshes.par_iter().map(Mesh::bounds).collect();
        let placed = |instance: &Instance| instance.bounds_among(&boxes);
        self.instances.par_iter().filter_map(placed).reduce(|| Bounds::EMPTY, Bounds::union)
    }
}
