//! Pipelines, and the layouts that their shaders are checked against.

use super::descriptor_set::{ALL_STAGES, SetLayout, Slot};
use super::device::Gpu;
use super::draw::Attachments;
use super::errors::{misuse, require};
use super::handle::Owned;
use super::limits::check_descriptors;
use super::reflection::{Interface, ShaderBinding};
use super::software_shaders::suit_to_driver;
use crate::Result;
use ash::vk::{self, ShaderStageFlags as Stage};
use std::sync::Arc;

/// Every layout has this range of push constants, so that shared sets stay bound from one pipeline to the next.
pub(super) const PUSH_CONSTANT_BYTES: u64 = 64;

/// The sets that many shaders share, and then one that is the pipeline's own.
pub(super) struct PipelineLayout {
    pub handle: Owned<vk::PipelineLayout>,
    pub shared_sets: Vec<Arc<SetLayout>>,
    pub own_set: Arc<SetLayout>,
    /// Of each slot of its own set.
    pub names: Vec<String>,
    /// How many its shaders read.
    pub push_constant_bytes: u64,
    /// Whether its fragment shader draws into [`Attachments`].
    pub has_attachments: bool,
}

impl PipelineLayout {
    /// Fails if a shader declares anything that the shared sets do not hold.
    pub fn new(gpu: &Gpu, shared_sets: Vec<Arc<SetLayout>>, stages: &[(Stage, Interface)]) -> Result<Self> {
        let mut slots = Vec::new();
        let mut names = Vec::new();
        for (stage, interface) in stages {
            for ShaderBinding { name, set, binding, kind } in &interface.bindings {
                let unknown = || misuse(format!("a shader whose `{name}` is in no descriptor set"));
                let kind = kind.ok_or_else(unknown)?;
                if *set as usize == shared_sets.len() {
                    slots.push(Slot { binding: *binding, kind, stages: *stage });
                    names.push(name.clone());
                } else {
                    let shared = &shared_sets.get(*set as usize).ok_or_else(unknown)?.slots;
                    shared
                        .iter()
                        .find(|slot| slot.binding == *binding && slot.kind.provides(kind))
                        .ok_or_else(unknown)?;
                }
            }
        }
        let push_constant_bytes =
            stages.iter().map(|(_, interface)| interface.push_constant_bytes).max().unwrap_or(0);
        require(push_constant_bytes <= PUSH_CONSTANT_BYTES, || {
            format!("{push_constant_bytes} bytes of push constants")
        })?;
        require(shared_sets.iter().all(|set| set.handle.gpu.is_same_as(gpu)), || {
            "a set of another device".into()
        })?;

        check_descriptors(&shared_sets.iter().flat_map(|set| &set.slots).chain(&slots).collect::<Vec<_>>())?;
        let has_attachments =
            stages.iter().any(|(stage, interface)| *stage == Stage::FRAGMENT && interface.has_outputs);

        let own_set = SetLayout::new(gpu, slots)?;
        let sets: Vec<_> = shared_sets.iter().chain([&own_set]).map(|set| set.handle.raw).collect();
        let push =
            [vk::PushConstantRange::default().stage_flags(ALL_STAGES).size(PUSH_CONSTANT_BYTES as u32)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
        // SAFETY: the set layouts are alive, and kept below.
        let handle = gpu.own(unsafe { gpu.raw().create_pipeline_layout(&info, None)? });
        Ok(Self { handle, shared_sets, own_set, names, push_constant_bytes, has_attachments })
    }

    pub fn sets(&self) -> Vec<&SetLayout> {
        self.shared_sets.iter().chain([&self.own_set]).map(Arc::as_ref).collect()
    }
}

/// All that a pipeline is built from.
pub(super) struct PipelineDescription<'a> {
    pub name: &'a str,
    pub layout: &'a Arc<PipelineLayout>,
    /// A compute shader, or a vertex and a fragment shader. The layout was made for them.
    pub stages: &'a [(Stage, Vec<u32>)],
    /// The ids of specialisation constants, and their values.
    pub constant_ids: &'a [u32],
    pub constant_values: &'a [u32],
    /// A user's shader gets bounds checks. It also stays out of the cache, where each edit would pile up.
    pub is_users: bool,
}

pub(crate) struct Pipeline {
    pub(super) handle: Owned<vk::Pipeline>,
    pub(super) layout: Arc<PipelineLayout>,
    pub(super) bind_point: vk::PipelineBindPoint,
}

type Created = std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;

impl Pipeline {
    pub(super) fn new(description: &PipelineDescription) -> Result<Self> {
        const CONSTANT_BYTES: usize = size_of::<u32>();
        let gpu = &description.layout.handle.gpu;
        let entry = |(index, &constant_id)| vk::SpecializationMapEntry {
            constant_id,
            offset: (index * CONSTANT_BYTES) as u32,
            size: CONSTANT_BYTES,
        };
        let entries: Vec<_> = description.constant_ids.iter().enumerate().map(entry).collect();
        let values = bytemuck::cast_slice(description.constant_values);
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(values);

        let mut modules = Vec::new();
        let mut stages = Vec::new();
        for (stage, spirv) in description.stages {
            let spirv = suit_to_driver(description, *stage, spirv)?;
            let info = vk::ShaderModuleCreateInfo::default().code(&spirv);
            // SAFETY: the code is shaderc's output, or as valid.
            let module = gpu.own(unsafe { gpu.raw().create_shader_module(&info, None)? });
            let info = vk::PipelineShaderStageCreateInfo::default().stage(*stage).module(module.raw);
            stages.push(info.name(c"main").specialization_info(&specialization));
            modules.push(module);
        }

        let (bind_point, created) = match stages[..] {
            [stage] => (vk::PipelineBindPoint::COMPUTE, create_compute(gpu, description, stage)),
            _ => (vk::PipelineBindPoint::GRAPHICS, create_graphics(gpu, description, &stages)),
        };
        let handle = gpu.own(created.map_err(|(_, error)| error)?[0]);
        gpu.name(handle.raw, description.name)?;
        Ok(Self { handle, layout: description.layout.clone(), bind_point })
    }
}

fn create_compute(
    gpu: &Gpu,
    description: &PipelineDescription,
    stage: vk::PipelineShaderStageCreateInfo,
) -> Created {
    let bounds_checks = vk::PipelineRobustnessBufferBehaviorEXT::ROBUST_BUFFER_ACCESS;
    let mut robustness = vk::PipelineRobustnessCreateInfoEXT::default()
        .storage_buffers(bounds_checks)
        .uniform_buffers(bounds_checks);
    let mut info = vk::ComputePipelineCreateInfo::default()
        .flags(vk::PipelineCreateFlags::DISPATCH_BASE)
        .stage(stage)
        .layout(description.layout.handle.raw);
    if description.is_users && gpu.0.adapter.capabilities.pipeline_robustness {
        info = info.push_next(&mut robustness);
    }
    let cache = if description.is_users { vk::PipelineCache::null() } else { gpu.0.pipeline_cache };
    // SAFETY: the module, the layout and the cache are alive, and the layout holds all that the shader uses.
    unsafe { gpu.raw().create_compute_pipelines(cache, &[info], None) }
}

/// Draws counter-clockwise triangles with no vertex input. Without attachments, its fragments only store.
fn create_graphics(
    gpu: &Gpu,
    description: &PipelineDescription,
    stages: &[vk::PipelineShaderStageCreateInfo],
) -> Created {
    let input = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly =
        vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default()
        .cull_mode(vk::CullModeFlags::BACK)
        .line_width(1.0);
    let samples =
        vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    // Depth is reversed: the greater, the nearer.
    let depth_test = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::GREATER);
    let overwrite =
        [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blending = vk::PipelineColorBlendStateCreateInfo::default().attachments(&overwrite);
    let mut attachments = vk::PipelineRenderingCreateInfo::default();
    let mut info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .dynamic_state(&dynamic)
        .layout(description.layout.handle.raw);
    if description.layout.has_attachments {
        attachments = attachments
            .color_attachment_formats(&[Attachments::ID_FORMAT])
            .depth_attachment_format(Attachments::DEPTH_FORMAT);
        info = info.depth_stencil_state(&depth_test).color_blend_state(&blending);
    }
    let info = info.push_next(&mut attachments);
    // SAFETY: the modules, the layout, the cache and all the state are alive.
    unsafe { gpu.raw().create_graphics_pipelines(gpu.0.pipeline_cache, &[info], None) }
}
