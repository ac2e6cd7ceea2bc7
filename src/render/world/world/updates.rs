//! Brings the GPU up to date with a world's edits, and with where it is seen from.

use super::World;
use crate::Result;
use crate::glsl::{InstanceRow, NodeRow, ShapeRow};
use crate::gpu::{CommandBuffer, Uploader};
use crate::render::world::changes::Changed;
use crate::render::world::meshes::{Extras, Lookout, NODES_PER_INSTANCE, Stage};

/// Its row, its index, a spare slot for some, and its part of a tree.
const BYTES_PER_INSTANCE: usize =
    size_of::<InstanceRow>() * 5 / 4 + (size_of::<NodeRow>() as f64 * NODES_PER_INSTANCE) as usize;

/// In a world that does not fit, textures and geometry can each have at least this part of the budget.
const MIN_SHARE_DIVISOR: u64 = 8;

impl World {
    /// The first update.
    pub(super) fn upload_all(&mut self, extras: Extras, commands: &mut CommandBuffer) -> Result<()> {
        self.share_out_budget();
        let uploader = &mut Uploader::Immediate(commands);
        self.update(extras, uploader)?;
        self.shaping.update(uploader)?;
        commands.wait()
    }

    /// Does the work for all edits, and uploads it. After a failure the next call tries again.
    pub(super) fn update(&mut self, extras: Extras, uploader: &mut Uploader) -> Result<()> {
        self.meshes.prepare(&self.catalog);
        self.meshes.require(extras);
        let budget = self.geometry_budget();
        let Self { catalog, user_shaders, materials, meshes, instances, features, tables, .. } = self;
        let scene = &catalog.scene;
        // This frees the rows of what has been removed, and sends any that a failure left waiting.
        tables.flush(uploader)?;
        materials.update(scene, user_shaders, features, tables, uploader)?;
        let missing_shapes = instances.missing_shapes(&scene.instances, meshes);
        meshes.update(catalog, missing_shapes, budget, features, tables, uploader)?;
        let changed = instances.update(&scene.instances, meshes, tables, uploader)?;
        if !changed.bounds.is_empty() {
            self.streamer.note_instances_changed();
        }
        self.changes.add(changed);
        tables.flush(uploader)?;
        if extras.trees {
            instances.update_trees(&scene.instances, meshes, tables, uploader)?;
            tables.flush(uploader)?;
        }
        features.user_shaders |= user_shaders.number_count() > 0;
        features.decals |= instances.has_decals();
        if std::mem::take(&mut self.is_unmeasured) {
            self.fix_origin_and_size(self.solid_bounds());
        }
        Ok(())
    }

    /// Textures and geometry each get what they need and half of the rest, or else the same share of what they need.
    fn share_out_budget(&mut self) {
        let budget = self.gpu.world_budget();
        let textures = self.materials.texture_bytes(self.scene());
        let needed = textures + self.meshes.full_bytes() + self.instance_bytes();
        self.texture_budget = match budget.checked_sub(needed) {
            Some(spare) => textures + spare / 2,
            None => {
                let in_proportion = (budget as f64 * textures as f64 / needed as f64) as u64;
                let least = budget / MIN_SHARE_DIVISOR;
                in_proportion.clamp(least.min(textures), budget - least)
            }
        };
        self.materials.set_texture_budget(self.texture_budget);
    }

    fn instance_bytes(&self) -> u64 {
        let scene = self.scene();
        (scene.instances.len() * BYTES_PER_INSTANCE + scene.meshes.len() * size_of::<ShapeRow>()) as u64
    }

    fn geometry_budget(&self) -> u64 {
        self.gpu.world_budget().saturating_sub(self.texture_budget + self.instance_bytes())
    }

    /// Whether the world is too large for its device, so that what is on the GPU depends on where it is seen from.
    pub(in crate::render) fn streams(&self) -> bool {
        self.meshes.may_be_coarse() || self.materials.streams_textures()
    }

    /// Says where the next frame looks from.
    pub(in crate::render) fn look_from(&mut self, lookouts: Vec<Lookout>) {
        self.streamer.look_from(lookouts);
    }

    pub(in crate::render) fn forget_lookouts(&mut self) {
        self.streamer.forget_lookouts();
    }

    /// Uploads all the detail that the last lookouts call for, and waits.
    pub(in crate::render) fn wait_for_detail(
        &mut self,
        extras: Extras,
        commands: &mut CommandBuffer,
    ) -> Result<()> {
        let uploader = &mut Uploader::Immediate(commands);
        self.update(extras, uploader)?;
        self.stream(true, uploader)
    }

    /// Unless it `waits`, this takes only what worker threads have ready.
    pub(super) fn stream(&mut self, waits: bool, uploader: &mut Uploader) -> Result<()> {
        let Self { gpu, catalog, meshes, materials, tables, streamer, instances, changes, .. } = self;
        let stage = &mut Stage { gpu, scene: &catalog.scene, meshes, tables };
        if stage.meshes.may_be_coarse() {
            let swapped =
                if waits { streamer.finish(stage, uploader) } else { streamer.step(stage, uploader) };
            changes.add(Changed::new(Vec::new(), swapped?));
        }
        if materials.streams_textures() {
            let sizes = streamer.apparent_sizes(stage, waits);
            let have_cut_outs_changed =
                materials.stream(stage.scene, &sizes, waits, stage.tables, uploader)?;
            if have_cut_outs_changed {
                changes.add(Changed::all_of(instances.bounds));
            }
        }
        Ok(())
    }
}
