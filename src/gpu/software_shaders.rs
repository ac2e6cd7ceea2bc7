//! Edits SPIR-V for software drivers. A GPU's driver gets it as it was compiled.
//!
//! The shader is specialised here, and loses the code that its constants rule out. lavapipe and the validation layer
//! would take several times as long over all of it. SwiftShader, which drops a branch only if its condition is a plain
//! constant, would take minutes.

use super::dead_branches::remove_dead_branches;
use super::frozen_constants::freeze_constants;
use super::hoisted_uniforms::hoist_uniform_reads;
use super::old_lavapipe::hide_late_uniform_blocks;
use super::pipeline::PipelineDescription;
use super::spirv_module::{load, without_source};
use crate::Result;
use ash::vk::ShaderStageFlags as Stage;
use rspirv::binary::Assemble;
use std::borrow::Cow;

/// Set this, and the driver specialises the shaders itself.
const WHOLE_SHADERS_VARIABLE: &str = "SNOWCITY_WHOLE_SHADERS";

/// `spirv` is one stage of the pipeline.
pub(super) fn suit_to_driver<'a>(
    description: &PipelineDescription,
    stage: Stage,
    spirv: &'a [u32],
) -> Result<Cow<'a, [u32]>> {
    let gpu = &description.layout.handle.gpu;
    let driver = &gpu.0.adapter.capabilities;
    if !driver.is_lavapipe && !driver.is_swiftshader {
        return Ok(Cow::Borrowed(spirv));
    }
    // GPU-assisted validation quotes the line that is at fault.
    let mut module =
        if gpu.0.instance.is_gpu_assisted { load(spirv)? } else { load(&without_source(spirv))? };
    if std::env::var_os(WHOLE_SHADERS_VARIABLE).is_none() {
        let given = description.constant_ids.iter().copied().zip(description.constant_values.iter().copied());
        let known = freeze_constants(&mut module, &given.collect());
        remove_dead_branches(&mut module, known);
    }
    if driver.is_old_lavapipe && stage != Stage::VERTEX {
        hoist_uniform_reads(&mut module);
        module = hide_late_uniform_blocks(module, &description.layout.sets());
    }
    Ok(Cow::Owned(module.assemble()))
}
