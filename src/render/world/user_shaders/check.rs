//! Refuses a user's shader that needs what its pipeline will not have. A driver may crash on one.

use super::compile::{Compiled, PRIVATE_PREFIX};
use crate::gpu::{Gpu, Interface};
use crate::{Error, Result, glsl};
use rspirv::spirv::Capability;

/// What every usable device has.
const ALLOWED_CAPABILITIES: [Capability; 12] = [
    Capability::Shader,
    Capability::Matrix,
    Capability::Sampled1D,
    Capability::Image1D,
    Capability::SampledBuffer,
    Capability::ImageBuffer,
    Capability::ImageQuery,
    Capability::GroupNonUniform,
    Capability::GroupNonUniformArithmetic,
    Capability::GroupNonUniformBallot,
    Capability::GroupNonUniformShuffle,
    Capability::GroupNonUniformVote,
];

pub(super) fn check(gpu: &Gpu, compiled: &Compiled) -> Result<()> {
    let interface = Interface::of(&compiled.spirv)?;
    for binding in &interface.bindings {
        let is_snow_block = (binding.name.as_str(), binding.set, binding.binding)
            == ("snow", glsl::SNOW_SET, glsl::SNOW_BLOCK_BINDING);
        if !is_snow_block && !binding.name.starts_with(PRIVATE_PREFIX) {
            let fault = format!(
                "declares `{}`, but a material cannot bind textures or buffers of its own",
                binding.name
            );
            return Err(refusal(compiled, &[&binding.name], &fault));
        }
    }
    let is_allowed = |capability: &&Capability| {
        ALLOWED_CAPABILITIES.contains(capability)
            || (**capability == Capability::Float64 && gpu.has_float64())
            || (matches!(capability, Capability::Int64 | Capability::Int64Atomics) && gpu.has_atomics64())
    };
    match interface.capabilities.iter().find(|capability| !is_allowed(capability)) {
        Some(capability) => {
            let fault =
                format!("needs the capability {capability:?}, which materials do not have on this device");
            Err(refusal(compiled, &["extension", "double"], &fault))
        }
        None => Ok(()),
    }
}

/// It points to the first line with one of `words`.
fn refusal(compiled: &Compiled, words: &[&str], fault: &str) -> Error {
    let has_word = |line: &str| {
        let code = line.split("//").next().unwrap_or_default();
        code.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .any(|word| words.contains(&word))
    };
    let place =
        compiled.texts.iter().find_map(|file| Some((&file.name, file.text.lines().position(has_word)? + 1)));
    let (name, line) = place.unwrap_or((&compiled.name, 1));
    Error::Input(format!("the shader {name}:{line} {fault}"))
}
