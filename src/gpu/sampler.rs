//! The few samplers that there are. A device makes one of each.

use ash::vk;

/// Of anisotropic filtering, where the device has it.
pub(super) const MAX_ANISOTROPY: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sampler {
    Nearest,
    Linear,
    /// Linear and anisotropic.
    Atlas,
    /// Trilinear, anisotropic and repeating. The others clamp to the edge.
    Repeating,
}

impl Sampler {
    /// In the order of their numbers.
    pub(super) const ALL: [Self; 4] = [Self::Nearest, Self::Linear, Self::Atlas, Self::Repeating];

    pub(super) fn create_info(self, has_anisotropy: bool) -> vk::SamplerCreateInfo<'static> {
        let filter = if self == Self::Nearest { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        let (address_mode, mipmap_mode) = match self {
            Self::Repeating => (vk::SamplerAddressMode::REPEAT, vk::SamplerMipmapMode::LINEAR),
            _ => (vk::SamplerAddressMode::CLAMP_TO_EDGE, vk::SamplerMipmapMode::NEAREST),
        };
        vk::SamplerCreateInfo::default()
            .min_filter(filter)
            .mag_filter(filter)
            .mipmap_mode(mipmap_mode)
            .max_lod(vk::LOD_CLAMP_NONE)
            .address_mode_u(address_mode)
            .address_mode_v(address_mode)
            .anisotropy_enable(has_anisotropy && matches!(self, Self::Atlas | Self::Repeating))
            .max_anisotropy(MAX_ANISOTROPY as f32)
    }
}
