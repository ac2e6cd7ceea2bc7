//! Descriptor set 1: the scene, as the tables of `tables.glsl` and the textures of `material.glsl`.

mod edits;
mod ids;
mod materials;
mod shapes;
mod slots;
pub(super) mod textures;

pub(super) use edits::Edit;

use super::user_shaders::UserShaders;
use crate::gpu::{Binding, Buffer, DescriptorSet, Gpu, Sampler};
use crate::{DeviceKind, Result, Scene};
use edits::Edits;
use materials::Materials;
use shapes::Shapes;
use slots::Slots;
use std::sync::Arc;

pub(super) struct Tables {
    pub shapes: Shapes,
    pub slots: Slots,
    pub materials: Materials,
    pub edits: Edits,
    /// Shapes, levels, clusters, triangles, vertices, cap vertices, welds and impostors.
    shape_buffers: [Arc<Buffer>; 8],
}

impl Tables {
    pub fn new(gpu: &Gpu, scene: &Scene, user_shaders: &UserShaders) -> Result<Self> {
        let (materials, shapes) =
            rayon::join(|| Materials::new(gpu, scene, user_shaders), || Shapes::new(scene));
        let (shape_buffers, slots) = rayon::join(|| shapes.upload(gpu), || Slots::new(gpu, scene, &shapes));
        Ok(Self {
            shape_buffers: shape_buffers?,
            slots: slots?,
            materials: materials?,
            shapes,
            edits: Edits::default(),
        })
    }

    /// Uploads anew what edits could not patch. Returns whether the descriptor set must be made again.
    pub fn refresh(&mut self, gpu: &Gpu, scene: &Scene) -> Result<bool> {
        let is_outgrown = !self.edits.apply(scene, &mut self.shapes, &mut self.slots);
        if is_outgrown {
            self.shapes.bake_impostors(scene);
            self.slots = Slots::new(gpu, scene, &self.shapes)?;
        }
        let has_new_shapes = self.shapes.has_changed;
        if has_new_shapes {
            self.shape_buffers = self.shapes.upload(gpu)?;
            self.shapes.has_changed = false;
        }
        Ok(is_outgrown || has_new_shapes)
    }

    pub fn descriptor_set(&self, gpu: &Gpu) -> Result<Arc<DescriptorSet>> {
        let tables = self.slots.buffers.iter().chain(&self.shape_buffers).chain([&self.materials.buffer]);
        // Shaders read each table in one of two ways, and the other must not be held to its limit.
        let (unused, is_software) =
            (Buffer::new(gpu, "unused", 16)?, gpu.info().kind == DeviceKind::Software);
        let mut bindings = Vec::new();
        for table in tables {
            let fits_storage = table.size <= u64::from(gpu.limits().max_storage_buffer_range);
            bindings
                .push(Binding::Storage(if fits_storage || !is_software { table } else { &unused }.clone()));
            bindings.push(Binding::Texels(if is_software { table } else { &unused }.clone()));
        }
        let sampler = Sampler::for_textures(gpu)?;
        bindings
            .extend(self.materials.textures.arrays().map(|array| Binding::Sampled(array, sampler.clone())));
        DescriptorSet::new(gpu, (0..).zip(bindings).collect())
    }
}
