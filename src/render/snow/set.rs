//! The descriptor set with the snow block and the `noise` model's two textures.

use super::noise::default_noise;
use crate::glsl::{self, SnowBlock};
use crate::gpu::{
    Buffer, DescriptorSet, Encoder, ImageDescription, ImageRegion, ImageUsage, Resource, Sampler, SetLayout,
    SlotKind, Uploader,
};
use crate::scene::Image;
use crate::settings::ImageFile;
use crate::{Result, Snow};
use ash::vk::Format;
use std::sync::Arc;

pub(crate) struct SnowSet {
    layout: Arc<SetLayout>,
    block: Buffer<SnowBlock>,
    pub set: Arc<DescriptorSet>,
    noise_texture: Option<ImageFile>,
    color_texture: Option<ImageFile>,
}

impl SnowSet {
    pub fn new(uploader: &mut Uploader, snow: &Snow) -> Result<Self> {
        uploader.record(|encoder| {
            let texture = SlotKind::Sampled { is_integer: false, is_array: false, has_sampler: true };
            let slots = [
                (glsl::SNOW_BLOCK_BINDING, SlotKind::Uniform { bytes: size_of::<SnowBlock>() as u64 }),
                (glsl::SNOW_NOISE_TEXTURE_BINDING, texture),
                (glsl::SNOW_TEXTURE_BINDING, texture),
            ];
            let layout = SetLayout::shared(encoder.gpu(), slots)?;
            let block = Buffer::new(encoder.gpu(), "snow block", 1)?;
            Self::with_textures(encoder, layout, block, snow)
        })
    }

    /// Makes the set anew if `snow` has other textures.
    pub fn update_textures(&mut self, encoder: &mut Encoder, snow: &Snow) -> Result<()> {
        if self.noise_texture != snow.noise_texture || self.color_texture != snow.texture {
            *self = Self::with_textures(encoder, self.layout.clone(), self.block.clone(), snow)?;
        }
        Ok(())
    }

    /// This one write is all that a change of the snow costs.
    pub fn write_block(&self, encoder: &mut Encoder, block: &SnowBlock) -> Result<()> {
        encoder.update_buffer(&self.block.whole(), bytemuck::bytes_of(block))
    }

    fn with_textures(
        encoder: &mut Encoder,
        layout: Arc<SetLayout>,
        block: Buffer<SnowBlock>,
        snow: &Snow,
    ) -> Result<Self> {
        let white = || Image::from_pixel(1, 1, [u8::MAX; 4].into());
        let pixels = |file: &Option<ImageFile>| file.as_ref().map(|file| file.pixels.clone());
        let noise = pixels(&snow.noise_texture).unwrap_or_else(|| default_noise().into());
        let color = pixels(&snow.texture).unwrap_or_else(|| white().into());
        let resources = vec![
            block.whole().into(),
            upload_texture(encoder, &noise, Format::R8G8B8A8_UNORM)?,
            upload_texture(encoder, &color, Format::R8G8B8A8_SRGB)?,
        ];
        Ok(Self {
            set: DescriptorSet::new(&layout, resources)?,
            layout,
            block,
            noise_texture: snow.noise_texture.clone(),
            color_texture: snow.texture.clone(),
        })
    }
}

fn upload_texture(encoder: &mut Encoder, image: &Image, format: Format) -> Result<Resource> {
    let size = image.dimensions().into();
    let description = ImageDescription { format, size, layers: None, usage: ImageUsage::MipmappedTexture };
    let texture = encoder.create_image("snow texture", description)?;
    let pixels = encoder.stage(&[image.as_raw()])?;
    encoder.write_image(&pixels, &texture, &[ImageRegion::first_layer(&texture)])?;
    Ok(Resource::Image(texture, Sampler::Repeating))
}
