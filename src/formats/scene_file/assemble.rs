//! Loads what a description names and joins it into one scene.

use super::description::{City, Description, Model};
use super::placements::{Placement, read_placements};
use crate::Result;
use crate::city;
use crate::messages::refusal;
use crate::scene::{Camera, Instance, MAX_INSTANCES, Projection, Scene, Shader};
use crate::settings::ImageFile;
use glam::{DAffine3, DQuat, DVec3};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::Path;

/// A scene whose middle is nearer to zero than this keeps zero as its origin.
const NEAR_ORIGIN: f64 = 100_000.0;

impl Description {
    pub fn assemble(self) -> Result<Scene> {
        let uses: Vec<Use> =
            self.models.par_iter().map(Use::of).collect::<Vec<_>>().into_iter().collect::<Result<_>>()?;
        // A file that many tables name is loaded once.
        let mut parts: Vec<(&Path, Vec<Use>)> = Vec::new();
        let mut part_of_file = BTreeMap::new();
        for (model, usage) in self.models.iter().zip(uses) {
            let index = *part_of_file.entry(&model.file).or_insert(parts.len());
            parts.resize_with(parts.len().max(index + 1), || (&model.file, Vec::new()));
            parts[index].1.push(usage);
        }
        let scenes = load_models(parts.iter().map(|part| part.0).collect())?;
        let city =
            self.city.as_ref().map(City::generate).transpose()?.map(|city| (city, vec![Use::as_it_is()]));
        let parts: Vec<_> =
            city.into_iter().chain(scenes.into_iter().zip(parts.into_iter().map(|part| part.1))).collect();
        if parts.is_empty() {
            tracing::warn!("the scene file has no [[model]] and no [city], so there is nothing to draw");
        }
        let name = self.file.as_deref().map_or("the scene".into(), Path::to_string_lossy);
        let mut scene = join(parts).map_err(|cause| refusal(format!("{name} {cause}")))?;

        self.materials.iter().try_for_each(|edit| edit.apply(&mut scene))?;
        self.cameras.apply(&mut scene)?;
        scene.settings = self.settings;
        scene
            .sources
            .extend(self.models.into_iter().flat_map(|model| [Some(model.file), model.instances]).flatten());
        scene.sources.extend(self.file);
        list_sources(&mut scene);
        Ok(scene)
    }
}

impl City {
    fn generate(&self) -> Result<Scene> {
        let models = load_models(self.kit.iter().map(AsRef::as_ref).collect())?;
        city::generate(self.buildings, self.seed, self.kit.iter().map(AsRef::as_ref).zip(models).collect())
    }
}

/// Loads in parallel, but always reports the first failure in the list.
fn load_models(files: Vec<&Path>) -> Result<Vec<Scene>> {
    files.into_par_iter().map(Scene::from_gltf).collect::<Vec<_>>().into_iter().collect()
}

/// How one `[[model]]` table uses its file.
struct Use {
    turn: DQuat,
    scale: f64,
    /// `None` leaves the model where its file has it, cameras included.
    rows: Option<Vec<Placement>>,
}

impl Use {
    fn of(model: &Model) -> Result<Self> {
        let rows = model.instances.as_deref().map(read_placements).transpose()?;
        // The shortest turn, written out so that it stays exact for an `up` near +Y or -Y.
        let axis = model.up.cross(DVec3::Y);
        let turn = DQuat::from_axis_angle(axis.normalize_or(DVec3::X), axis.length().atan2(model.up.y));
        Ok(Self { turn, scale: model.scale, rows })
    }

    fn as_it_is() -> Self {
        Self { turn: DQuat::IDENTITY, scale: 1.0, rows: None }
    }

    fn changes_nothing(&self) -> bool {
        self.turn == DQuat::IDENTITY && self.scale == 1.0 && self.rows.is_none()
    }

    fn placements(&self) -> &[Placement] {
        self.rows.as_deref().unwrap_or(&[Placement::IN_PLACE])
    }

    /// For each placement, the map from the space of the model's instances to absolute coordinates.
    fn transforms(&self, model: &Scene) -> impl IndexedParallelIterator<Item = DAffine3> {
        let upright =
            DAffine3::from_scale_rotation_translation(DVec3::splat(self.scale), self.turn, DVec3::ZERO);
        let upright = upright * DAffine3::from_translation(model.origin);
        self.placements().par_iter().map(move |placement| placement.world_from_model() * upright)
    }

    fn camera(&self, camera: &Camera) -> Camera {
        let (eye, rotation) = (self.turn * camera.eye * self.scale, self.turn * camera.rotation);
        let mut camera = Camera { eye, rotation, ..camera.clone() };
        if let Projection::Orthographic { half_height } = &mut camera.projection {
            *half_height *= self.scale;
        }
        camera
    }
}

fn join(mut parts: Vec<(Scene, Vec<Use>)>) -> std::result::Result<Scene, String> {
    if let [(scene, uses)] = &mut parts[..]
        && matches!(&uses[..], [only] if only.changes_nothing())
    {
        return Ok(std::mem::take(scene));
    }
    let count: usize =
        each_use(&parts).map(|(model, usage)| model.instances.len() * usage.placements().len()).sum();
    if count > MAX_INSTANCES {
        return Err(format!("places {count} instances; the limit is 32 million"));
    }
    let mut scene =
        Scene { origin: origin_of(&parts), instances: Vec::with_capacity(count), ..Scene::default() };
    let scene_from_world = DAffine3::from_translation(-scene.origin);
    for (model, uses) in &mut parts {
        let first_mesh = scene.adopt_meshes(model);
        scene.camera_paths.append(&mut model.camera_paths);
        for usage in uses.iter().filter(|_| !model.instances.is_empty()) {
            let start = scene.instances.len();
            let count = model.instances.len() * usage.placements().len();
            scene.instances.resize(start + count, model.instances[0]);
            let copies = scene.instances[start..].par_chunks_mut(model.instances.len());
            copies.zip(usage.transforms(model)).for_each(|(copy, world_from_model)| {
                let scene_from_model = scene_from_world * world_from_model;
                for (placed, Instance { scene_from_mesh, mesh }) in copy.iter_mut().zip(&model.instances) {
                    let scene_from_mesh = (scene_from_model * scene_from_mesh.as_daffine3()).as_affine3();
                    *placed = Instance { scene_from_mesh, mesh: first_mesh + mesh };
                }
            });
        }
        if let Some(usage) = uses.iter().find(|usage| usage.rows.is_none()) {
            scene.cameras.extend(model.cameras.iter().map(|camera| usage.camera(camera)));
        }
    }
    if !scene.instances.par_iter().all(|instance| instance.scene_from_mesh.is_finite()) {
        return Err("scales a model beyond the range of numbers".into());
    }
    Ok(scene)
}

fn each_use(parts: &[(Scene, Vec<Use>)]) -> impl Iterator<Item = (&Scene, &Use)> {
    parts.iter().flat_map(|(model, uses)| uses.iter().map(move |usage| (model, usage)))
}

/// The middle of everything placed, or zero if that is near.
fn origin_of(parts: &[(Scene, Vec<Use>)]) -> DVec3 {
    const NOTHING: [DVec3; 2] = [DVec3::INFINITY, DVec3::NEG_INFINITY];
    let union = |a: [DVec3; 2], b: [DVec3; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    let mut all = NOTHING;
    for (model, uses) in parts {
        let bounds = model.bounds();
        let placed = |transform: DAffine3| {
            let center = transform.transform_point3(bounds.center().as_dvec3());
            let half_size = transform.matrix3.abs() * bounds.half_size().as_dvec3();
            [center - half_size, center + half_size]
        };
        for usage in uses.iter().filter(|_| !bounds.is_empty()) {
            all = union(all, usage.transforms(model).map(placed).reduce(|| NOTHING, union));
        }
    }
    let center = all[0].midpoint(all[1]);
    if center.length() > NEAR_ORIGIN { center } else { DVec3::ZERO }
}

/// Adds shaders and snow textures to the scene's sources, and leaves each file in them once.
fn list_sources(scene: &mut Scene) {
    let snow = &scene.settings.snow;
    let overrides = scene.materials.iter().flat_map(|m| [&m.snow.noise_texture, &m.snow.texture]);
    let images = [&snow.noise_texture, &snow.texture].into_iter().chain(overrides).flatten();
    scene.sources.extend(images.map(|ImageFile { path, .. }| path.clone()));
    for material in &scene.materials {
        if let Shader::File(path) = &material.shader {
            scene.sources.push(path.clone());
        }
    }
    scene.sources.sort();
    scene.sources.dedup();
}
