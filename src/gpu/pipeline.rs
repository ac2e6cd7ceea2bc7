//! Pipelines, built from SPIR-V and specialisation constants.

use super::handle::Owned;
use super::{DescriptorSet, Gpu};
use crate::Result;
use ash::vk::{self, ShaderStageFlags as Stage};
use std::sync::Arc;

pub(super) const STAGES: Stage =
    Stage::from_raw(Stage::COMPUTE.as_raw() | Stage::VERTEX.as_raw() | Stage::FRAGMENT.as_raw());
pub(super) const PUSH_BYTES: usize = 16;

pub(crate) struct PipelineLayout {
    pub(super) handle: Owned<vk::PipelineLayout>,
    _sets: Vec<Arc<Owned<vk::DescriptorSetLayout>>>,
}

impl PipelineLayout {
    /// A layout for sets like these, and four words of push constants.
    pub fn new(gpu: &Gpu, sets: &[Arc<DescriptorSet>]) -> Result<Arc<Self>> {
        let layouts: Vec<_> = sets.iter().map(|set| set.layout.raw).collect();
        let push = [vk::PushConstantRange::default().stage_flags(STAGES).size(PUSH_BYTES as u32)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(&push);
        // SAFETY: the set layouts are alive, and kept below.
        let handle = gpu.own(unsafe { gpu.raw().create_pipeline_layout(&info, None)? });
        Ok(Arc::new(Self { handle, _sets: sets.iter().map(|set| set.layout.clone()).collect() }))
    }
}

pub(crate) struct Pipeline {
    pub(super) handle: Owned<vk::Pipeline>,
    _layout: Arc<PipelineLayout>,
}

impl Pipeline {
    /// `constants[i]` is the value of the specialisation constant with id `i`.
    pub fn compute(
        layout: &Arc<PipelineLayout>,
        name: &str,
        spirv: &[u32],
        constants: &[u32],
    ) -> Result<Arc<Self>> {
        Self::build(layout, name, &[(Stage::COMPUTE, spirv)], constants, |gpu, stages| {
            let info = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(layout.handle.raw);
            // SAFETY: the module, the layout and the cache are alive.
            unsafe { gpu.raw().create_compute_pipelines(gpu.0.pipeline_cache, &[info], None) }
        })
    }

    /// Draws counter-clockwise triangles with no vertex input and no attachments: its fragments only store.
    pub fn graphics(
        layout: &Arc<PipelineLayout>,
        name: &str,
        [vertex, fragment]: [&[u32]; 2],
        constants: &[u32],
    ) -> Result<Arc<Self>> {
        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(vk::CullModeFlags::BACK)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        Self::build(
            layout,
            name,
            &[(Stage::VERTEX, vertex), (Stage::FRAGMENT, fragment)],
            constants,
            |gpu, stages| {
                let mut attachments = vk::PipelineRenderingCreateInfo::default();
                let info = vk::GraphicsPipelineCreateInfo::default()
                    .stages(stages)
                    .vertex_input_state(&input)
                    .input_assembly_state(&assembly)
                    .viewport_state(&viewport)
                    .rasterization_state(&raster)
                    .multisample_state(&samples)
                    .dynamic_state(&dynamic)
                    .layout(layout.handle.raw)
                    .push_next(&mut attachments);
                // SAFETY: the modules, the layout, the cache and all the state are alive.
                unsafe { gpu.raw().create_graphics_pipelines(gpu.0.pipeline_cache, &[info], None) }
            },
        )
    }

    fn build(
        layout: &Arc<PipelineLayout>,
        name: &str,
        shaders: &[(Stage, &[u32])],
        constants: &[u32],
        create: impl FnOnce(&Gpu, &[vk::PipelineShaderStageCreateInfo]) -> Created,
    ) -> Result<Arc<Self>> {
        let gpu = &layout.handle.gpu;
        let entry = |id| vk::SpecializationMapEntry { constant_id: id, offset: id * 4, size: 4 };
        let entries: Vec<_> = (0..constants.len() as u32).map(entry).collect();
        let specialization =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(constants));
        let (mut modules, mut stages) = (Vec::new(), Vec::new());
        for &(stage, spirv) in shaders {
            let info = vk::ShaderModuleCreateInfo::default().code(spirv);
            // SAFETY: the code is shaderc's output.
            let module = gpu.own(unsafe { gpu.raw().create_shader_module(&info, None)? });
            let info = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module.raw);
            stages.push(info.name(c"main").specialization_info(&specialization));
            modules.push(module);
        }
        let handle = gpu.own(create(gpu, &stages).map_err(|(_, error)| error)?[0]);
        gpu.name(handle.raw, name)?;
        Ok(Arc::new(Self { handle, _layout: layout.clone() }))
    }
}

type Created = std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;
