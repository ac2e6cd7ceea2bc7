//! The engine's own geometry: an ordinary graphics pipeline that draws into snowcity's colour and depth.

use crate::engine::Result;
use shaderc::ShaderKind;
use snowcity::RawImage;
use snowcity::ash::{self, vk};
use snowcity::glam::Mat4;

const VERTICES: u32 = 800;

pub struct Ribbon<'a> {
    device: &'a ash::Device,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

impl<'a> Ribbon<'a> {
    pub fn new(device: &'a ash::Device) -> Result<Self> {
        let vertex = create_module(device, include_str!("ribbon.vert"), ShaderKind::Vertex)?;
        let fragment = create_module(device, include_str!("ribbon.frag"), ShaderKind::Fragment)?;
        let stages = [(vk::ShaderStageFlags::VERTEX, vertex), (vk::ShaderStageFlags::FRAGMENT, fragment)]
            .map(|(stage, module)| {
                vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main")
            });
        let matrix = [vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::VERTEX)
            .size(size_of::<Mat4>() as u32)];
        let layout_info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&matrix);
        // SAFETY: the device is alive, and a finished pipeline does not need its modules.
        unsafe {
            let layout = device.create_pipeline_layout(&layout_info, None)?;
            let pipeline = create_pipeline(device, layout, &stages)?;
            device.destroy_shader_module(vertex, None);
            device.destroy_shader_module(fragment, None);
            Ok(Self { device, layout, pipeline })
        }
    }

    /// # Safety
    /// `commands` is recording, and has finished before this or the images are dropped.
    pub unsafe fn draw(
        &self,
        commands: vk::CommandBuffer,
        color: &RawImage,
        depth: &RawImage,
        clip_from_ribbon: Mat4,
    ) {
        // Loading keeps the city. snowcity has put its own barrier after its last pass.
        let attachment = |image: &RawImage| {
            vk::RenderingAttachmentInfo::default()
                .image_view(image.view)
                .image_layout(image.layout)
                .load_op(vk::AttachmentLoadOp::LOAD)
                .store_op(vk::AttachmentStoreOp::STORE)
        };
        let colors = [attachment(color)];
        let depth = attachment(depth);
        let area = vk::Rect2D::from(color.extent);
        let rendering = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        let vk::Extent2D { width, height } = color.extent;
        let viewport = vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        let matrix = bytemuck::bytes_of(&clip_from_ribbon);
        let device = self.device;
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_begin_rendering(commands, &rendering);
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.pipeline);
            device.cmd_set_viewport(commands, 0, &[viewport]);
            device.cmd_set_scissor(commands, 0, &[area]);
            device.cmd_push_constants(commands, self.layout, vk::ShaderStageFlags::VERTEX, 0, matrix);
            device.cmd_draw(commands, VERTICES, 1, 0, 0);
            device.cmd_end_rendering(commands);
        }
    }
}

impl Drop for Ribbon<'_> {
    fn drop(&mut self) {
        // SAFETY: whoever called `draw` promised that its commands have finished.
        unsafe {
            self.device.destroy_pipeline(self.pipeline, None);
            self.device.destroy_pipeline_layout(self.layout, None);
        }
    }
}

fn create_module(device: &ash::Device, glsl: &str, kind: ShaderKind) -> Result<vk::ShaderModule> {
    let spirv = shaderc::Compiler::new()?.compile_into_spirv(glsl, kind, "ribbon", "main", None)?;
    let info = vk::ShaderModuleCreateInfo::default().code(spirv.as_binary());
    // SAFETY: the code is shaderc's output.
    Ok(unsafe { device.create_shader_module(&info, None)? })
}

fn create_pipeline(
    device: &ash::Device,
    layout: vk::PipelineLayout,
    stages: &[vk::PipelineShaderStageCreateInfo],
) -> Result<vk::Pipeline> {
    let input = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly =
        vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_STRIP);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples =
        vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    // Depth is reversed, so the greater is the nearer.
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::GREATER);
    let opaque =
        [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let mut formats = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&[vk::Format::R8G8B8A8_UNORM])
        .depth_attachment_format(vk::Format::D32_SFLOAT);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(layout)
        .push_next(&mut formats);
    // SAFETY: the modules, the layout and all the state are alive.
    let pipelines = unsafe { device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    Ok(pipelines.map_err(|(_, error)| error)?[0])
}
