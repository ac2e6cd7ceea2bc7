//! Records into a command buffer, ours or a caller's, and keeps what the commands use until they finish.
//! `transfer.rs` and `dispatch.rs` add the commands themselves.

use super::buffer::BufferSlice;
use super::completion::Completion;
use super::descriptor_pools::DescriptorPools;
use super::device::Gpu;
use super::errors::require;
use super::image::{Image, ImageDescription};
use super::resource::{Resource, SlotKind};
use super::staging::Staging;
use super::submissions::Submissions;
use crate::Result;
use ash::vk::{self, AccessFlags2 as Access, ImageLayout, PipelineStageFlags2 as Stage};
use std::any::Any;
use std::collections::HashMap;
use std::ffi::CStr;
use std::sync::Arc;

/// Every stage in which a pass touches memory.
const PASS_STAGES: Stage = Stage::from_raw(
    Stage::ALL_TRANSFER.as_raw()
        | Stage::DRAW_INDIRECT.as_raw()
        | Stage::COMPUTE_SHADER.as_raw()
        | Stage::VERTEX_SHADER.as_raw()
        | Stage::FRAGMENT_SHADER.as_raw(),
);
const ANY_ACCESS: Access = Access::from_raw(Access::MEMORY_READ.as_raw() | Access::MEMORY_WRITE.as_raw());

/// What one command buffer holds on to while the GPU works on it. Make one for each of your frames in flight.
pub struct InFlight {
    gpu: Gpu,
    completion: Completion,
    kept: Vec<Arc<dyn Any + Send + Sync>>,
    pub(super) descriptor_pools: DescriptorPools,
    staging: Staging,
    /// For the bindings that a dispatch has no use for.
    pub(super) placeholders: HashMap<SlotKind, Resource>,
}

impl InFlight {
    /// It holds nothing yet.
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            completion: Completion::default(),
            kept: Vec::new(),
            descriptor_pools: DescriptorPools::default(),
            staging: Staging::default(),
            placeholders: HashMap::new(),
        }
    }

    /// Calls [`finish`](Self::finish), and starts to record into `command_buffer`. You may record your own
    /// commands before and after snowcity's, which leave other pipelines and descriptor sets bound.
    ///
    /// # Safety
    /// - The GPU has finished what was last recorded with this.
    /// - `command_buffer` is a primary one of this device's queue family. Whenever the encoder is used, it
    ///   is recording, outside any render pass, and used by no other thread.
    /// - You submit it once, to the [`Gpu`]'s queue, also if recording failed. Command buffers that share
    ///   a world or a view are submitted in the order in which they were recorded.
    /// - You keep this until the GPU has finished it.
    pub unsafe fn begin(&mut self, command_buffer: vk::CommandBuffer) -> Encoder<'_> {
        // SAFETY: the caller's promise.
        unsafe { self.finish() };
        Encoder { raw: command_buffer, in_flight: self, bound_sets: None, submissions: None, label: None }
    }

    /// Lets go of what the last commands used, and releases their reports and picks.
    ///
    /// # Safety
    /// The GPU has finished what was last recorded with this.
    pub unsafe fn finish(&mut self) {
        std::mem::take(&mut self.completion).signal();
        // SAFETY: the caller's promise.
        unsafe {
            self.descriptor_pools.reset();
            self.staging.reset();
        }
        self.kept.clear();
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        // SAFETY: whoever called `begin` promised to keep this until the GPU has finished.
        unsafe { self.finish() };
    }
}

/// A command buffer that is recording, for [`View::record`](crate::View::record).
pub struct Encoder<'a> {
    pub(super) raw: vk::CommandBuffer,
    pub(super) in_flight: &'a mut InFlight,
    /// The shared descriptor sets that need not be bound again.
    pub(super) bound_sets: Option<(vk::PipelineBindPoint, Vec<vk::DescriptorSet>)>,
    /// `None` for a caller's command buffer.
    pub(super) submissions: Option<&'a mut Submissions>,
    /// The one that is open.
    label: Option<&'static CStr>,
}

impl Encoder<'_> {
    pub(crate) fn gpu(&self) -> &Gpu {
        &self.in_flight.gpu
    }

    pub(crate) fn completion(&self) -> &Completion {
        &self.in_flight.completion
    }

    pub(super) fn device(&self) -> &ash::Device {
        self.gpu().raw()
    }

    /// Keeps `object`, which belongs to `gpu`, alive until the commands have finished.
    pub(super) fn keep(&mut self, gpu: &Gpu, object: Arc<dyn Any + Send + Sync>) -> Result<()> {
        require(gpu.is_same_as(self.gpu()), || "an object of another device".into())?;
        self.in_flight.kept.push(object);
        Ok(())
    }

    pub(super) fn keep_buffer(&mut self, slice: &BufferSlice) -> Result<()> {
        self.keep(slice.gpu(), slice.buffer.clone())
    }

    pub(super) fn keep_image(&mut self, image: &Arc<Image>) -> Result<()> {
        self.keep(&image.handle.gpu, image.clone())
    }

    /// Copies `pieces`, one after another, to host memory that commands can read.
    pub(crate) fn stage(&mut self, pieces: &[&[u8]]) -> Result<BufferSlice> {
        self.in_flight.staging.write(&self.in_flight.gpu, pieces)
    }

    /// Makes an image in its resting layout. Its contents are undefined.
    pub(crate) fn create_image(&mut self, name: &str, description: ImageDescription) -> Result<Arc<Image>> {
        let image = Arc::new(Image::new(self.gpu(), name, description)?);
        self.transition(&image, description.whole(), ImageLayout::UNDEFINED, description.resting_layout())?;
        Ok(image)
    }

    /// All passes before finish before any after starts. Most need their predecessor's results anyway,
    /// and a barrier on all memory is easy to check.
    pub(crate) fn barrier(&mut self) {
        self.memory_barrier(PASS_STAGES, PASS_STAGES, ANY_ACCESS);
    }

    /// The same where only dispatches follow, and only dispatches have come since the last barrier. It costs less.
    pub(crate) fn barrier_between_dispatches(&mut self) {
        let after = Stage::COMPUTE_SHADER | Stage::DRAW_INDIRECT;
        let access_after = Access::SHADER_READ | Access::SHADER_WRITE | Access::INDIRECT_COMMAND_READ;
        self.memory_barrier(Stage::COMPUTE_SHADER, after, access_after);
    }

    /// Stands between our commands and a caller's, which may be of any kind.
    pub(crate) fn barrier_with_caller(&mut self) {
        self.barrier_of_all_stages();
        self.bound_sets = None;
    }

    pub(super) fn barrier_of_all_stages(&mut self) {
        self.memory_barrier(Stage::ALL_COMMANDS, Stage::ALL_COMMANDS, ANY_ACCESS);
    }

    /// A fence alone does not make the GPU's writes visible to the host.
    pub(super) fn barrier_to_host(&mut self) {
        self.memory_barrier(Stage::ALL_TRANSFER, Stage::HOST, Access::HOST_READ);
    }

    fn memory_barrier(&mut self, before: Stage, after: Stage, access_after: Access) {
        let barrier = [vk::MemoryBarrier2::default()
            .src_stage_mask(before)
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_stage_mask(after)
            .dst_access_mask(access_after)];
        let dependency = vk::DependencyInfo::default().memory_barriers(&barrier);
        // SAFETY: the buffer is recording.
        unsafe { self.device().cmd_pipeline_barrier2(self.raw, &dependency) };
    }

    /// A barrier that moves part of an image to another layout.
    pub(super) fn transition(
        &mut self,
        image: &Arc<Image>,
        range: vk::ImageSubresourceRange,
        from: ImageLayout,
        to: ImageLayout,
    ) -> Result<()> {
        self.keep_image(image)?;
        // SAFETY: the image is kept.
        unsafe { self.transition_raw(image.handle.raw, range, from, to) };
        Ok(())
    }

    /// # Safety
    /// The image belongs to this device, and outlives the commands.
    pub(super) unsafe fn transition_raw(
        &mut self,
        image: vk::Image,
        range: vk::ImageSubresourceRange,
        from: ImageLayout,
        to: ImageLayout,
    ) {
        let barrier = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(Stage::ALL_COMMANDS)
            .src_access_mask(accesses_in(from))
            .dst_stage_mask(Stage::ALL_COMMANDS)
            .dst_access_mask(accesses_in(to))
            .old_layout(from)
            .new_layout(to)
            .image(image)
            .subresource_range(range)];
        let dependency = vk::DependencyInfo::default().image_memory_barriers(&barrier);
        // SAFETY: the buffer is recording, and the caller vouches for the image.
        unsafe { self.device().cmd_pipeline_barrier2(self.raw, &dependency) };
    }

    /// Labels what `record` records, for RenderDoc and Nsight.
    pub(crate) fn labelled<T>(&mut self, name: &'static CStr, record: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.set_label(Some(name));
        let result = record(self);
        self.set_label(outer);
        result
    }

    /// Closes the label that is open, and returns it.
    pub(super) fn set_label(&mut self, label: Option<&'static CStr>) -> Option<&'static CStr> {
        let before = std::mem::replace(&mut self.label, label);
        let Some(debug_utils) = &self.gpu().0.debug_utils else { return before };
        if before.is_some() {
            // SAFETY: the buffer is recording, inside a label.
            unsafe { debug_utils.cmd_end_debug_utils_label(self.raw) };
        }
        if let Some(name) = label {
            let info = vk::DebugUtilsLabelEXT::default().label_name(name);
            // SAFETY: the buffer is recording.
            unsafe { debug_utils.cmd_begin_debug_utils_label(self.raw, &info) };
        }
        before
    }
}

fn accesses_in(layout: ImageLayout) -> Access {
    match layout {
        // Presenting is ordered by a semaphore, not by accesses.
        ImageLayout::UNDEFINED | ImageLayout::PRESENT_SRC_KHR => Access::NONE,
        ImageLayout::TRANSFER_SRC_OPTIMAL => Access::TRANSFER_READ,
        ImageLayout::TRANSFER_DST_OPTIMAL => Access::TRANSFER_WRITE,
        ImageLayout::COLOR_ATTACHMENT_OPTIMAL => {
            Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE
        }
        ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL => {
            Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE
        }
        ImageLayout::SHADER_READ_ONLY_OPTIMAL => Access::SHADER_READ,
        _ => Access::SHADER_READ | Access::SHADER_WRITE,
    }
}
