//! Gives each instance the lamps of its mesh.

use crate::scene::{Lamp, MAX_LAMPS, Scene};
use glam::{Vec3, vec3};
use rayon::prelude::*;

/// In candela.
const INTENSITY: f32 = 380.0;
const COLOR: Vec3 = vec3(1.0, 0.68, 0.38);
/// In metres. It holds the glass and the top of the post.
const LANTERN_RADIUS: f32 = 1.2;

/// For each mesh, in its own coordinates. It ends after the last mesh that has any.
#[derive(Default)]
pub struct MeshLamps(Vec<Vec<Lamp>>);

pub fn lantern_at(position: Vec3) -> Lamp {
    Lamp { color: COLOR, radius: LANTERN_RADIUS, night_only: true, ..Lamp::new(position, INTENSITY) }
}

impl MeshLamps {
    pub fn add(&mut self, mesh: u32, lamps: impl IntoIterator<Item = Lamp>) {
        self.0.resize(self.0.len().max(mesh as usize + 1), Vec::new());
        self.0[mesh as usize].extend(lamps);
    }

    /// The instances nearest to the middle come first, and keep theirs if there are too many.
    pub fn place(&self, scene: &Scene) -> Vec<Lamp> {
        let lamps_of = |mesh: u32| self.0.get(mesh as usize).map_or(&[][..], Vec::as_slice);
        let mut count = 0;
        let fitting = scene.instances.iter().take_while(|instance| {
            count += lamps_of(instance.mesh).len();
            count <= MAX_LAMPS
        });
        let placed = scene.instances[..fitting.count()].par_iter().flat_map_iter(|instance| {
            lamps_of(instance.mesh)
                .iter()
                .map(|lamp| lamp.transformed(&instance.scene_from_mesh.as_daffine3()))
        });
        placed.collect()
    }
}
