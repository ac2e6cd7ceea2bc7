//! Joins loaded models into one scene, each turned, scaled and placed as its tables say.

use super::placements::Placement;
use crate::scene::{
    Bounds, Camera, Instance, Lamp, MAX_INSTANCES, MAX_LAMPS, Merger, Mesh, Projection, Scene, WorldBounds,
    strays,
};
use glam::{DAffine3, DQuat, DVec3};
use rayon::prelude::*;

/// A scene whose middle is nearer to zero than this many metres keeps zero as its origin.
const NEAR_ORIGIN: f64 = 100_000.0;

/// A model, and each table's use of it.
pub struct Part {
    pub model: Scene,
    pub layouts: Vec<Layout>,
}

/// How one `[[model]]` table uses its file.
pub struct Layout {
    turn: DQuat,
    scale: f64,
    /// `None` leaves the model where its file has it, cameras included.
    rows: Option<Vec<Placement>>,
}

impl Layout {
    pub const UNCHANGED: Self = Self { turn: DQuat::IDENTITY, scale: 1.0, rows: None };

    pub fn new(up: DVec3, scale: f64, rows: Option<Vec<Placement>>) -> Self {
        // The shortest turn, written out so that it stays exact for an `up` near +Y or -Y.
        let axis = up.cross(DVec3::Y);
        let angle = axis.length().atan2(up.y);
        Self { turn: DQuat::from_axis_angle(axis.normalize_or(DVec3::X), angle), scale, rows }
    }

    pub fn changes_nothing(&self) -> bool {
        self.turn == DQuat::IDENTITY && self.scale == 1.0 && self.rows.is_none()
    }

    fn placements(&self) -> &[Placement] {
        self.rows.as_deref().unwrap_or(&[Placement::IN_PLACE])
    }

    /// For each placement, the map from the space of the model's instances to absolute coordinates.
    fn transforms(&self, model_origin: DVec3) -> impl IndexedParallelIterator<Item = DAffine3> {
        let upright =
            DAffine3::from_scale_rotation_translation(DVec3::splat(self.scale), self.turn, DVec3::ZERO);
        let upright = upright * DAffine3::from_translation(model_origin);
        self.placements().par_iter().map(move |placement| placement.world_from_model() * upright)
    }

    fn moved_camera(&self, camera: &Camera) -> Camera {
        let mut moved = camera.clone();
        moved.eye = self.turn * camera.eye * self.scale;
        moved.rotation = self.turn * camera.rotation;
        if let Projection::Orthographic { half_height } = &mut moved.projection {
            *half_height *= self.scale;
        }
        moved
    }
}

impl Part {
    fn copy_count(&self) -> usize {
        self.layouts.iter().map(|layout| layout.placements().len()).sum()
    }

    fn instance_count(&self) -> usize {
        self.copy_count() * self.model.instances.len()
    }

    fn lamp_count(&self) -> usize {
        self.copy_count() * self.model.lamps.len()
    }

    fn model_bounds(&self) -> Bounds {
        let mesh_bounds: Vec<Bounds> = self.model.meshes.par_iter().map(Mesh::bounds).collect();
        self.model.bounds_without_strays(&mesh_bounds)
    }

    /// The box of each copy of the model, whose own box is `bounds`.
    fn placed_bounds(&self, bounds: &Bounds) -> impl ParallelIterator<Item = WorldBounds> {
        let transforms = self.layouts.par_iter().flat_map(|layout| layout.transforms(self.model.origin));
        transforms.filter(|_| !bounds.is_empty()).map(|transform| WorldBounds::placed(bounds, &transform))
    }
}

/// The scene, or the end of a sentence that says what the scene file does wrong. `lamps` are the file's own.
pub fn join(parts: Vec<Part>, lamps: Vec<Lamp>) -> Result<Scene, String> {
    let lamp_count = parts.iter().map(Part::lamp_count).sum::<usize>() + lamps.len();
    if lamp_count > MAX_LAMPS {
        return Err(format!("places {lamp_count} lamps; the limit is 8 million"));
    }
    let mut scene = join_parts(parts)?;
    scene.lamps.extend(lamps);
    Ok(scene)
}

fn join_parts(mut parts: Vec<Part>) -> Result<Scene, String> {
    if let [part] = &mut parts[..]
        && matches!(&part.layouts[..], [only] if only.changes_nothing())
    {
        return Ok(std::mem::take(&mut part.model));
    }
    let count: usize = parts.iter().map(Part::instance_count).sum();
    if count > MAX_INSTANCES {
        return Err(format!("places {count} instances; the limit is 32 million"));
    }
    let mut scene =
        Scene { origin: origin_of(&parts), instances: Vec::with_capacity(count), ..Scene::default() };
    let mut merger = Merger::default();
    for part in parts {
        scene.place.include(&part.model.place, part.copy_count());
        let Part { mut model, layouts } = part;
        let first_mesh = merger.adopt_meshes(&mut scene, &mut model);
        for layout in &layouts {
            add_copies(&mut scene, &model, layout, first_mesh);
            add_lamps(&mut scene, &model.lamps, layout);
        }
        if let Some(layout) = layouts.iter().find(|layout| layout.rows.is_none()) {
            scene.cameras.extend(model.cameras.iter().map(|camera| layout.moved_camera(camera)));
        }
        scene.camera_paths.extend(model.camera_paths);
        // Only the city has these, and it stays where it is.
        scene.zones.extend(model.zones);
        scene.tracks.extend(model.tracks);
    }
    if !scene.instances.par_iter().all(|instance| instance.scene_from_mesh.is_finite()) {
        return Err("scales a model beyond the range of numbers".into());
    }
    Ok(scene)
}

/// Adds the model's instances once for each placement. Its meshes begin at `first_mesh` in the scene.
fn add_copies(scene: &mut Scene, model: &Scene, layout: &Layout, first_mesh: u32) {
    let Some(&filler) = model.instances.first() else { return };
    let start = scene.instances.len();
    scene.instances.resize(start + model.instances.len() * layout.placements().len(), filler);

    let scene_from_world = DAffine3::from_translation(-scene.origin);
    let copies = scene.instances[start..].par_chunks_mut(model.instances.len());
    copies.zip(layout.transforms(model.origin)).for_each(|(copy, world_from_model)| {
        let scene_from_model = scene_from_world * world_from_model;
        for (placed, original) in copy.iter_mut().zip(&model.instances) {
            let scene_from_mesh = scene_from_model * original.scene_from_mesh.as_daffine3();
            *placed =
                Instance { scene_from_mesh: scene_from_mesh.as_affine3(), mesh: first_mesh + original.mesh };
        }
    });
}

/// Adds a model's `lamps` once for each placement.
fn add_lamps(scene: &mut Scene, lamps: &[Lamp], layout: &Layout) {
    if lamps.is_empty() {
        return;
    }
    let expected_count = scene.lamps.len() + lamps.len() * layout.placements().len();
    // Lamps are absolute, so the model's origin has no part in this.
    let transforms = layout.transforms(DVec3::ZERO);
    let placed =
        transforms.flat_map_iter(|transform| lamps.iter().map(move |lamp| lamp.transformed(&transform)));
    scene.lamps.par_extend(placed.filter(|lamp| lamp.check().is_ok()));
    let lost = expected_count - scene.lamps.len();
    if lost > 0 {
        tracing::warn!("{lost} of a model's lamps would be over 1e10 m from zero, so they are left out");
    }
}

/// The middle of what is placed, or zero if that is near.
fn origin_of(parts: &[Part]) -> DVec3 {
    let model_bounds: Vec<Bounds> = parts.par_iter().map(Part::model_bounds).collect();
    let boxes = || parts.par_iter().zip(&model_bounds).flat_map(|(part, bounds)| part.placed_bounds(bounds));
    let middle = strays::middle(strays::union(boxes()), boxes);
    if middle.length() > NEAR_ORIGIN { middle } else { DVec3::ZERO }
}
