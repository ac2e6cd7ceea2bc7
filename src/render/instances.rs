//! Adds, moves and removes instances between frames.

use super::Renderer;
use crate::geometry::check_instance;
use crate::scene::MAX_INSTANCES;
use crate::{Error, Instance, Result};
use glam::{Affine3, Mat3};

/// Names an instance: its index in [`Scene::instances`](crate::Scene::instances).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceId(usize);

impl InstanceId {
    /// Its index in the scene's instances.
    pub fn index(self) -> usize {
        self.0
    }
}

impl From<usize> for InstanceId {
    fn from(index: usize) -> Self {
        Self(index)
    }
}

impl Renderer {
    /// Places one of the scene's meshes. The new instance may take the id of a removed one.
    pub fn add_instance(&mut self, instance: Instance) -> Result<InstanceId> {
        check_instance(&self.scene, &instance)?;
        let id = self.removed.pop_first().unwrap_or(InstanceId(self.scene.instances.len()));
        match self.scene.instances.get_mut(id.0) {
            Some(place) => *place = instance,
            None if id.0 < MAX_INSTANCES => self.scene.instances.push(instance),
            None => return Err(Error::Input(format!("a scene holds at most {MAX_INSTANCES} instances"))),
        }
        self.tables.edits.note(id.0, instance);
        Ok(id)
    }

    /// Gives an instance a new transform, relative to [`Scene::origin`](crate::Scene::origin).
    pub fn move_instance(&mut self, id: InstanceId, scene_from_mesh: Affine3) -> Result<()> {
        let after = Instance { scene_from_mesh, ..self.instance(id)? };
        check_instance(&self.scene, &after)?;
        self.tables.edits.note(id.0, after);
        self.scene.instances[id.0] = after;
        Ok(())
    }

    /// Takes an instance away. It stays in the scene's list, scaled to nothing, so that other ids hold.
    pub fn remove_instance(&mut self, id: InstanceId) -> Result<()> {
        self.move_instance(id, Affine3 { matrix3: Mat3::ZERO, ..self.instance(id)?.scene_from_mesh })?;
        self.removed.insert(id);
        Ok(())
    }

    fn instance(&self, id: InstanceId) -> Result<Instance> {
        let instance = self.scene.instances.get(id.0).filter(|_| !self.removed.contains(&id));
        instance.copied().ok_or_else(|| Error::Input(format!("there is no instance {}", id.0)))
    }
}
