//! The commands that run shaders. `draw.rs` has the rest of a draw.

use super::buffer::{Buffer, BufferSlice};
use super::descriptor_set::{ALL_STAGES, DescriptorSet};
use super::draw::Attachments;
use super::encoder::Encoder;
use super::errors::{misuse, require};
use super::image::ImageDescription;
use super::pipeline::{PUSH_CONSTANT_BYTES, Pipeline, PipelineLayout};
use super::resource::{Resource, SlotKind};
use crate::Result;
use ash::vk::{self, PipelineBindPoint as BindPoint};
use std::sync::Arc;

/// How much a pipeline does.
#[derive(Clone)]
pub(crate) enum Work {
    Groups([u32; 3]),
    /// As many workgroups as the `VkDispatchIndirectCommand` at the start of this says.
    Indirect(BufferSlice),
    /// Slow ones. Every so many rows of them go into a submission of their own.
    Bands {
        groups: [u32; 3],
        rows: u32,
    },
    /// What the `VkDrawIndirectCommand` at the start of `arguments` says, over an area of this size.
    Draw {
        arguments: BufferSlice,
        size: [u32; 2],
        attachments: Option<Attachments>,
    },
}

/// All that a pipeline's shaders read.
pub(crate) struct Arguments<'a> {
    pub shared_sets: &'a [Arc<DescriptorSet>],
    /// For the pipeline's own set, by name; the last of a name counts. `None` says that the
    /// specialisation constants leave a binding unused.
    pub resources: &'a [(&'static str, Option<Resource>)],
    pub push_constants: &'a [u8],
}

impl Encoder<'_> {
    pub(crate) fn run(&mut self, pipeline: &Arc<Pipeline>, arguments: &Arguments, work: &Work) -> Result<()> {
        let is_draw = matches!(work, Work::Draw { .. });
        let has_attachments = matches!(work, Work::Draw { attachments: Some(_), .. });
        let suits = is_draw == (pipeline.bind_point == BindPoint::GRAPHICS)
            && has_attachments == pipeline.layout.has_attachments;
        require(suits, || "work for another kind of pipeline".into())?;
        match work {
            Work::Groups(groups) => {
                self.make_room_for(groups.iter().map(|&count| u64::from(count)).product())?;
                self.bind(pipeline, arguments)?;
                self.dispatch(0, *groups)
            }
            &Work::Bands { groups: [columns, all_rows, layers], rows } => {
                for first_row in (0..all_rows).step_by(rows.max(1) as usize) {
                    self.end_submission()?;
                    // The validation layer cannot tell that bands write different pixels.
                    self.barrier();
                    self.bind(pipeline, arguments)?;
                    self.dispatch(first_row, [columns, rows.min(all_rows - first_row), layers])?;
                }
                self.end_submission()
            }
            Work::Indirect(command) => {
                self.bind(pipeline, arguments)?;
                self.dispatch_indirect(command)
            }
            Work::Draw { arguments: command, size, attachments } => {
                self.bind(pipeline, arguments)?;
                self.draw_indirect(command, *size, attachments.as_ref())
            }
        }
    }

    fn bind(&mut self, pipeline: &Arc<Pipeline>, arguments: &Arguments) -> Result<()> {
        self.keep(&pipeline.handle.gpu, pipeline.clone())?;
        self.bind_sets(pipeline, arguments)?;
        self.push_constants(&pipeline.layout, arguments.push_constants)?;
        // SAFETY: the buffer is recording, and keeps the pipeline.
        unsafe { self.device().cmd_bind_pipeline(self.raw, pipeline.bind_point, pipeline.handle.raw) };
        Ok(())
    }

    fn bind_sets(&mut self, pipeline: &Pipeline, arguments: &Arguments) -> Result<()> {
        let layout = &pipeline.layout;
        let given_layouts = arguments.shared_sets.iter().map(|set| Arc::as_ptr(&set.layout));
        require(given_layouts.eq(layout.shared_sets.iter().map(Arc::as_ptr)), || {
            "sets of other layouts".into()
        })?;
        let own_set = self.write_own_set(layout, arguments.resources)?;

        let shared: Vec<_> = arguments.shared_sets.iter().map(|set| set.raw).collect();
        let mut sets = [shared.as_slice(), &[own_set]].concat();
        let mut first_set = 0;
        let wanted = Some((pipeline.bind_point, shared));
        if self.bound_sets == wanted {
            first_set = sets.len() - 1;
            sets.drain(..first_set);
        } else {
            for set in arguments.shared_sets {
                self.keep(&set.layout.handle.gpu, set.clone())?;
            }
            self.bound_sets = wanted;
        }
        let (point, layout) = (pipeline.bind_point, layout.handle.raw);
        // SAFETY: the buffer is recording, and keeps the sets, which have the pipeline's layouts.
        unsafe {
            self.device().cmd_bind_descriptor_sets(self.raw, point, layout, first_set as u32, &sets, &[])
        };
        Ok(())
    }

    fn write_own_set(
        &mut self,
        layout: &PipelineLayout,
        given: &[(&str, Option<Resource>)],
    ) -> Result<vk::DescriptorSet> {
        let mut resources = Vec::with_capacity(layout.names.len());
        for (name, slot) in layout.names.iter().zip(&layout.own_set.slots) {
            resources.push(match given.iter().rfind(|(given_name, _)| given_name == name) {
                Some((_, Some(resource))) => resource.clone(),
                Some((_, None)) => self.placeholder(slot.kind)?,
                None => return Err(misuse(format!("a shader without its `{name}`"))),
            });
        }
        let set = layout.own_set.write_set(&mut self.in_flight.descriptor_pools, &resources)?;
        self.keep(&layout.handle.gpu, Arc::new(resources))?;
        Ok(set)
    }

    /// Vulkan wants a valid descriptor even where specialisation removes all uses of it.
    fn placeholder(&mut self, kind: SlotKind) -> Result<Resource> {
        const NAME: &str = "placeholder";
        if let Some(placeholder) = self.in_flight.placeholders.get(&kind) {
            return Ok(placeholder.clone());
        }
        let mut image = |format, is_array: bool| {
            let description = ImageDescription {
                layers: is_array.then_some(1),
                ..ImageDescription::storage(format, [1, 1])
            };
            self.create_image(NAME, description).map(|image| Resource::from(&image))
        };
        let placeholder = match kind {
            SlotKind::StorageImage { format, is_array } => image(format, is_array)?,
            SlotKind::Sampled { is_integer: true, is_array, .. } => image(vk::Format::R32_UINT, is_array)?,
            SlotKind::Sampled { is_integer: false, is_array, .. } => image(vk::Format::R32_SFLOAT, is_array)?,
            SlotKind::Uniform { bytes } | SlotKind::Storage { bytes } => {
                Buffer::<u8>::new(self.gpu(), NAME, bytes as usize)?.whole().into()
            }
            SlotKind::Texels | SlotKind::Triples => Buffer::<u8>::new(self.gpu(), NAME, 0)?.whole().into(),
        };
        self.in_flight.placeholders.insert(kind, placeholder.clone());
        Ok(placeholder)
    }

    fn push_constants(&mut self, layout: &PipelineLayout, bytes: &[u8]) -> Result<()> {
        let fits = (layout.push_constant_bytes..=PUSH_CONSTANT_BYTES).contains(&(bytes.len() as u64));
        require(fits && bytes.len().is_multiple_of(size_of::<u32>()), || {
            format!(
                "{} bytes of push constants where a shader reads {}",
                bytes.len(),
                layout.push_constant_bytes
            )
        })?;
        if !bytes.is_empty() {
            // SAFETY: the buffer is recording, and the bytes lie in the layout's range.
            unsafe { self.device().cmd_push_constants(self.raw, layout.handle.raw, ALL_STAGES, 0, bytes) };
        }
        Ok(())
    }

    fn dispatch(&mut self, first_row: u32, [x, y, z]: [u32; 3]) -> Result<()> {
        let groups = [x, first_row + y, z];
        let limits = self.gpu().limits().max_compute_work_group_count;
        require(groups.iter().zip(limits).all(|(&count, limit)| count <= limit), || {
            format!("{groups:?} workgroups")
        })?;
        // SAFETY: the buffer is recording, with a compute pipeline and all that it reads bound.
        unsafe { self.device().cmd_dispatch_base(self.raw, 0, first_row, 0, x, y, z) };
        Ok(())
    }

    fn dispatch_indirect(&mut self, arguments: &BufferSlice) -> Result<()> {
        self.keep_indirect::<vk::DispatchIndirectCommand>(arguments)?;
        // SAFETY: as in `dispatch`; the arguments are kept, and lie inside their buffer.
        unsafe { self.device().cmd_dispatch_indirect(self.raw, arguments.raw(), arguments.offset) };
        Ok(())
    }

    pub(super) fn keep_indirect<Command>(&mut self, arguments: &BufferSlice) -> Result<()> {
        let holds_command = arguments.bytes >= size_of::<Command>() as u64;
        require(holds_command && arguments.offset.is_multiple_of(align_of::<Command>() as u64), || {
            format!("indirect arguments of {} bytes at offset {}", arguments.bytes, arguments.offset)
        })?;
        self.keep_buffer(arguments)
    }
}
