//! The steps that give a scene its ground, its town and its cameras. Start reading here.

use super::elevation::Elevation;
use super::ground::{Ground, Relief};
use super::map::{Map, Rectangle};
use super::roads::Roads;
use super::{cameras, town};
use crate::city::models::{Substance, materials};
use crate::formats::report::Checked;
use crate::messages::progress;
use crate::scene::{Instance, Merger, Scene};
use glam::{DVec2, Vec3Swizzles};

/// In metres. What is baked and framed of a town's ground reaches this far beyond its buildings and roads.
const TOWN_MARGIN: f64 = 25.0;

/// All that a scene says about what lies under and around its models.
#[derive(Default)]
pub struct Land {
    pub map: Option<Map>,
    pub elevation: Option<Elevation>,
    /// The y of level ground.
    pub level: Option<f64>,
    /// Whether a model is from the format of a real place, and so needs ground and cameras.
    pub has_placed_models: bool,
    /// In metres around the origin.
    pub radius: Option<f64>,
}

impl Land {
    pub fn add_to(self, scene: &mut Scene) -> Checked<()> {
        let is_place = self.map.is_some() || self.elevation.is_some() || self.has_placed_models;
        if !is_place && self.level.is_none() {
            return Ok(());
        }
        let core = self.core(scene);
        let is_subject = self.map.is_some() || (scene.instances.is_empty() && self.elevation.is_some());
        let relief = match (self.elevation, self.level) {
            (Some(elevation), _) => Some(Relief::Terrain(elevation.into())),
            (None, Some(y)) => Some(Relief::Level(y)),
            (None, None) if self.has_placed_models => Relief::under(scene, core, self.map.is_some()),
            (None, None) => Some(Relief::Level(0.0)),
        };

        let mut ground = None;
        if let Some(relief) = &relief {
            let mut land = Scene { origin: scene.origin, materials: materials(), ..Scene::default() };
            let has_town = self.map.is_some();
            let map = self.map.unwrap_or_default();
            progress!("Laying the ground");
            let roads = Roads::new(&map.roads, relief);
            let ground = ground.insert(Ground::new(&map, &roads, relief, core)?);
            ground.add_to(&mut land, is_subject);
            if has_town {
                town::build(map, &roads, ground, &mut land);
            } else {
                keep_only_ground_material(&mut land);
            }
            merge(scene, land);
        }
        if is_place {
            cameras::add(scene, ground.as_ref());
        }
        Ok(())
    }

    /// The part of the map where the data is.
    fn core(&self, scene: &Scene) -> Rectangle {
        let models = scene.subject_bounds();
        let corners = [models.min, models.max].map(|corner| scene.origin.xz() + corner.xz().as_dvec2());
        let mut core = if models.is_empty() { Rectangle::EMPTY } else { Rectangle::around(corners) };
        core = self.map.iter().map(Map::bounds).fold(core, Rectangle::union);
        if core.is_empty() {
            let extents = self.elevation.iter().flat_map(Elevation::extents);
            let wanted = Rectangle::around([DVec2::ZERO]).grown(self.radius.unwrap_or(f64::INFINITY));
            core = extents.map(|(extent, _)| extent.intersection(wanted)).fold(core, Rectangle::union);
        }
        if core.is_empty() { Rectangle::around([DVec2::ZERO]) } else { core }.grown(TOWN_MARGIN)
    }
}

fn keep_only_ground_material(land: &mut Scene) {
    land.materials = vec![land.materials.swap_remove(Substance::Ground as usize)];
    land.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives).for_each(|primitive| primitive.material = 0);
}

/// The two have the same origin.
fn merge(scene: &mut Scene, mut land: Scene) {
    let first_mesh = Merger::default().adopt_meshes(scene, &mut land);
    let renumbered = |instance: Instance| Instance { mesh: first_mesh + instance.mesh, ..instance };
    scene.instances.extend(land.instances.into_iter().map(renumbered));
    scene.place.surroundings.extend(land.place.surroundings.iter().map(|mesh| first_mesh + mesh));
    scene.place.include(&land.place, 1);
    scene.zones.extend(land.zones);
    scene.tracks.extend(land.tracks);
    scene.lamps.extend(land.lamps);
}
