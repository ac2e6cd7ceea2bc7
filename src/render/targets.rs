//! Descriptor set 2: the images and buffers that a frame draws into.

use super::queues::Queues;
use super::uniforms::{FrameBlock, MOST_CASCADES};
use crate::Result;
use crate::gpu::{Binding, Buffer, Commands, DescriptorSet, Gpu, Image, ImageShape, Sampler};
use ash::vk::{Filter, Format};
use std::sync::Arc;

/// What the targets must hold. What a frame does not need is one pixel large.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Needs {
    pub size: [u32; 2],
    pub map_side: u32,
    /// Of the visibility buffer: opaque, and perhaps snow caps and blended.
    pub layers: u32,
    pub has_blending: bool,
    pub is_full: bool,
    /// None, shelter alone, or shelter and melt.
    pub shelter_maps: u32,
}

impl Needs {
    pub const NOTHING: Self =
        Self { size: [1, 1], map_side: 1, layers: 1, has_blending: false, is_full: false, shelter_maps: 0 };

    /// The side of a cascade for a picture of this size.
    pub fn map_side(size: [u32; 2]) -> u32 {
        (size[0].max(size[1]) * 17 / 16).next_multiple_of(256).clamp(768, 2048)
    }

    pub fn visibility_bytes(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1]) * 8 * u64::from(self.layers)
    }
}

pub(super) struct Targets {
    pub needs: Needs,
    pub block: Arc<Buffer>,
    pub picture: Arc<Image>,
    visibility: Arc<Buffer>,
    shelter_maps: Arc<Image>,
    sun_maps: Arc<Image>,
    pyramid: Arc<Image>,
    shaded: Arc<Image>,
    flakes: Arc<Image>,
    history: Arc<Image>,
}

impl Targets {
    pub fn new(gpu: &Gpu, needs: Needs) -> Result<Self> {
        let size_if = |is_needed: bool, size: [u32; 2]| if is_needed { size } else { [1, 1] };
        let full_size = size_if(needs.is_full, needs.size);
        let squares = needs.size.map(|side| side.div_ceil(64));
        Commands::run(gpu, |commands| {
            let mut image = |name, format, size, layers| {
                Image::new(commands, name, ImageShape { layers, ..ImageShape::target(format, size) })
            };
            let mut maps = |name, count: u32| {
                let layers = (count * MOST_CASCADES as u32).max(1);
                image(name, Format::R32_UINT, size_if(count > 0, [needs.map_side; 2]), Some(layers))
            };
            let targets = Self {
                needs,
                block: Buffer::new(gpu, "frame block", size_of::<FrameBlock>() as u64)?,
                visibility: Buffer::new(gpu, "visibility", needs.visibility_bytes())?,
                shelter_maps: maps("shelter maps", needs.shelter_maps)?,
                sun_maps: maps("sun maps", needs.is_full.into())?,
                pyramid: image(
                    "depth pyramid",
                    Format::R32_SFLOAT,
                    [squares[0] * 31, squares[1] * 16],
                    Some(2),
                )?,
                shaded: image(
                    "shaded",
                    Format::R16G16B16A16_SFLOAT,
                    size_if(needs.is_full || needs.has_blending, needs.size),
                    None,
                )?,
                picture: image("picture", Format::R8G8B8A8_UNORM, needs.size, None)?,
                flakes: image("flakes", Format::R32_UINT, full_size, None)?,
                history: image("history", Format::R16G16B16A16_SFLOAT, full_size, Some(2))?,
            };
            // From here on `resolve.comp` empties it as it reads.
            commands.zero(&targets.flakes);
            Ok(targets)
        })
    }

    pub fn descriptor_set(
        &self,
        gpu: &Gpu,
        queues: &Queues,
        edits: &Arc<Buffer>,
    ) -> Result<Arc<DescriptorSet>> {
        let (nearest, linear) =
            (Sampler::clamped(gpu, Filter::NEAREST)?, Sampler::clamped(gpu, Filter::LINEAR)?);
        let bindings = [
            Binding::Uniform(self.block.clone()),
            Binding::Storage(queues.heads.clone()),
            Binding::Storage(queues.entries.clone()),
            Binding::Storage(self.visibility.clone()),
            Binding::Texels(self.visibility.clone()),
            Binding::StorageImage(self.shelter_maps.clone()),
            Binding::StorageImage(self.sun_maps.clone()),
            Binding::Sampled(self.pyramid.clone(), nearest.clone()),
            Binding::Sampled(self.shelter_maps.clone(), nearest.clone()),
            Binding::StorageImage(self.pyramid.clone()),
            Binding::Sampled(self.sun_maps.clone(), nearest.clone()),
            Binding::StorageImage(self.shaded.clone()),
            Binding::StorageImage(self.picture.clone()),
            Binding::StorageImage(self.flakes.clone()),
            Binding::Sampled(self.history.clone(), linear),
            Binding::StorageImage(self.history.clone()),
            Binding::Sampled(self.shaded.clone(), nearest),
            Binding::Storage(edits.clone()),
        ];
        DescriptorSet::new(gpu, (0..).zip(bindings).collect())
    }
}
