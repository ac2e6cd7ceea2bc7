//! What views ask of a world, and have it upload before each frame.

use super::World;
use crate::gpu::{DescriptorSet, Encoder, Uploader};
use crate::render::light::environment::EnvironmentMap;
use crate::render::snow::SnowSet;
use crate::render::world::changes::{Changed, Revision};
use crate::render::world::features::Features;
use crate::render::world::ids::{Id, Kind};
use crate::render::world::instances::Ceiling;
use crate::render::world::lamps::Lamps;
use crate::render::world::meshes::Extras;
use crate::render::world::shaping::{Presses, Shaping};
use crate::render::world::user_shaders::UserShaders;
use crate::scene::Bounds;
use crate::{Light, Result, Snow, glsl};
use glam::DVec3;
use std::sync::Arc;

impl World {
    /// Records the uploads for all edits since the last frame. A frame that `has_waited` for its detail keeps it.
    pub(in crate::render) fn upload_changes(
        &mut self,
        encoder: &mut Encoder,
        snow: &Snow,
        time: f64,
        extras: Extras,
        has_waited: bool,
    ) -> Result<()> {
        // These would keep tables and banks alive after they are replaced.
        self.descriptor_sets.clear();
        self.snow_set.update_textures(encoder, snow)?;
        self.update(extras, &mut Uploader::InFrame(encoder))?;
        if !has_waited {
            self.stream(false, &mut Uploader::InFrame(encoder))?;
        }
        self.descriptor_sets =
            vec![self.snow_set.set.clone(), self.tables.descriptor_set(self.materials.textures.banks())?];

        let mut reshaped = self.shaping.update(&mut Uploader::InFrame(encoder))?;
        reshaped.extend(self.presses.fill(snow, time));
        self.presses.follow_movers(&self.catalog.scene.instances, &self.meshes);
        reshaped.extend(self.presses.record(encoder, &self.meshes, &self.descriptor_sets)?);
        self.reshapings.add(Changed::new(reshaped, Vec::new()));
        Ok(())
    }

    pub(in crate::render) fn upload_environment(
        &mut self,
        encoder: &mut Encoder,
        light: &Light,
    ) -> Result<()> {
        if self.environment.as_ref().map(|map| &map.source) != light.environment.as_ref() {
            self.environment =
                light.environment.as_ref().map(|source| EnvironmentMap::new(encoder, source)).transpose()?;
        }
        Ok(())
    }

    pub(in crate::render) fn upload_lamps(&mut self, encoder: &mut Encoder, is_night: bool) -> Result<()> {
        self.lamps.update(encoder, &self.catalog.scene, is_night)
    }

    pub(in crate::render) fn environment(&self) -> Option<&EnvironmentMap> {
        self.environment.as_ref()
    }

    pub(in crate::render) fn lamps(&self) -> &Lamps {
        &self.lamps
    }

    pub(in crate::render) fn tree_roots(&self) -> [u32; 3] {
        self.instances.tree_roots()
    }

    pub(in crate::render) fn shaping(&self) -> &Shaping {
        &self.shaping
    }

    pub(in crate::render) fn presses(&self) -> &Presses {
        &self.presses
    }

    /// Counts the changes to zones, tracks and marks.
    pub(in crate::render) fn reshaping_revision(&self) -> Revision {
        self.reshapings.revision
    }

    /// Where the snow has another shape than at such a revision and at a time.
    pub(in crate::render) fn reshaped_since(&self, revision: Revision, times: [f64; 2]) -> Vec<Bounds> {
        let changed =
            self.reshapings.since(revision).unwrap_or_else(|| Arc::new(Changed::all_of(self.bounds())));
        [changed.moved.as_slice(), &changed.replaced, &self.shaping.growth_between(times)].concat()
    }

    pub(in crate::render) fn descriptor_sets(&self) -> &[Arc<DescriptorSet>] {
        &self.descriptor_sets
    }

    pub(in crate::render) fn snow_set(&self) -> &SnowSet {
        &self.snow_set
    }

    pub(in crate::render) fn user_shaders(&self) -> &UserShaders {
        &self.user_shaders
    }

    pub(in crate::render) fn features(&self) -> &Features {
        &self.features
    }

    /// What its geometry and textures take on the device. Views make do with the rest of the budget.
    pub(in crate::render) fn memory_bytes(&self) -> u64 {
        self.tables.bytes() + self.materials.textures.bytes()
    }

    pub(in crate::render) fn max_snow_amount(&self) -> f32 {
        self.materials.max_snow_amount * self.shaping.max_heap
    }

    pub(in crate::render) fn id_layout(&self) -> glsl::IdLayout {
        self.instances.id_layout()
    }

    pub(in crate::render) fn cell_count(&self) -> u32 {
        self.instances.cell_count()
    }

    /// Around all that is drawn, relative to the scene's origin.
    pub(in crate::render) fn bounds(&self) -> Bounds {
        self.instances.bounds
    }

    /// The same without backdrops.
    pub(in crate::render) fn solid_bounds(&self) -> Bounds {
        self.instances.solid_bounds
    }

    pub(in crate::render) fn ceiling(&self) -> &Ceiling {
        &self.instances.ceiling
    }

    /// The diagonal of the solid bounds at load, in metres.
    pub(in crate::render) fn size(&self) -> f32 {
        self.size
    }

    /// The absolute position that is zero to materials and patterns.
    pub(in crate::render) fn shader_origin(&self) -> DVec3 {
        self.shader_origin
    }

    pub(in crate::render) fn revision(&self) -> Revision {
        self.changes.revision
    }

    /// What has changed since a revision of this world.
    pub(in crate::render) fn changed_since(&self, revision: Option<Revision>) -> Arc<Changed> {
        revision
            .and_then(|revision| self.changes.since(revision))
            .unwrap_or_else(|| Arc::new(Changed::all_of(self.bounds())))
    }

    /// No id that exists now is of a later one.
    pub(in crate::render) fn generation(&self) -> u64 {
        self.catalog.ids.generation()
    }

    /// The id of what was at `index` in that generation, if it still is.
    pub(in crate::render) fn id_as_of<K: Kind>(&self, index: u32, generation: u64) -> Option<Id<K>> {
        self.catalog.ids.at(index as usize, generation)
    }
}
