//! Records and submits one command buffer, and keeps what it uses until its fence.

use super::handle::Owned;
use super::pipeline::{PUSH_BYTES, STAGES};
use super::timestamps::Timestamps;
use super::{Buffer, DescriptorSet, Gpu, GpuTimes, Pipeline, PipelineLayout, lock};
use crate::Result;
use ash::vk::{self, AccessFlags2 as Access, PipelineBindPoint as BindPoint, PipelineStageFlags2 as Stage};
use std::any::Any;
use std::ffi::CStr;
use std::sync::Arc;

/// Every stage in which a pass touches memory.
pub(super) const PASS_STAGES: Stage = Stage::from_raw(
    Stage::ALL_TRANSFER.as_raw()
        | Stage::DRAW_INDIRECT.as_raw()
        | Stage::COMPUTE_SHADER.as_raw()
        | Stage::VERTEX_SHADER.as_raw()
        | Stage::FRAGMENT_SHADER.as_raw(),
);

/// Commands are recorded between [`begin`](Self::begin) and [`submit`](Self::submit).
pub(crate) struct Commands {
    pub(super) raw: vk::CommandBuffer,
    pool: Owned<vk::CommandPool>,
    fence: Owned<vk::Fence>,
    timestamps: Timestamps,
    kept: Vec<Arc<dyn Any + Send + Sync>>,
    layout: vk::PipelineLayout,
    in_pass: bool,
    in_flight: bool,
    /// Lets a test leave out the barrier before this pass, to see the validation layer object.
    #[cfg(test)]
    pub unguarded_pass: Option<&'static CStr>,
}

impl Commands {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.0.adapter.queue_family);
        // SAFETY: the family is the queue's, and the buffer is freed with its pool.
        let (raw, pool, fence) = unsafe {
            let pool = gpu.own(gpu.raw().create_command_pool(&pool, None)?);
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool.raw).command_buffer_count(1);
            let fence = gpu.own(gpu.raw().create_fence(&Default::default(), None)?);
            (gpu.raw().allocate_command_buffers(&info)?[0], pool, fence)
        };
        Ok(Self {
            raw,
            pool,
            fence,
            timestamps: Timestamps::new(gpu)?,
            kept: Vec::new(),
            layout: vk::PipelineLayout::null(),
            in_pass: false,
            in_flight: false,
            #[cfg(test)]
            unguarded_pass: None,
        })
    }

    /// Records with `record`, submits, and waits.
    pub fn run<T>(gpu: &Gpu, record: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut commands = Self::new(gpu)?;
        commands.begin()?;
        commands.barrier();
        let result = record(&mut commands)?;
        commands.submit()?;
        commands.wait()?;
        Ok(result)
    }

    pub fn gpu(&self) -> &Gpu {
        &self.pool.gpu
    }

    pub(super) fn device(&self) -> &ash::Device {
        self.gpu().raw()
    }

    pub(super) fn keep(&mut self, object: &Arc<impl Any + Send + Sync>) {
        self.kept.push(object.clone());
    }

    /// Waits for the last submission, and starts recording anew.
    pub fn begin(&mut self) -> Result<()> {
        self.wait()?;
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer is not in flight.
        unsafe {
            self.device().reset_command_pool(self.pool.raw, Default::default())?;
            self.device().begin_command_buffer(self.raw, &info)?;
        }
        self.in_pass = false;
        self.timestamps.reset(self.raw);
        Ok(())
    }

    /// Opens a pass: it is timed and labelled, and sees all that earlier passes wrote.
    pub fn pass(&mut self, name: &'static CStr) {
        self.end_pass();
        // The barrier stands between the timestamp and the work, or lavapipe may stamp it late.
        self.timestamps.mark(self.raw, name.to_str().ok());
        if let Some(debug_utils) = &self.gpu().0.debug_utils {
            let label = vk::DebugUtilsLabelEXT::default().label_name(name);
            // SAFETY: the buffer is recording.
            unsafe { debug_utils.cmd_begin_debug_utils_label(self.raw, &label) };
        }
        self.in_pass = true;
        #[cfg(test)]
        if self.unguarded_pass == Some(name) {
            return;
        }
        self.barrier();
    }

    fn end_pass(&mut self) {
        if std::mem::take(&mut self.in_pass)
            && let Some(debug_utils) = &self.gpu().0.debug_utils
        {
            // SAFETY: the buffer is recording, inside a label.
            unsafe { debug_utils.cmd_end_debug_utils_label(self.raw) };
        }
    }

    /// Everything before finishes before anything after starts. Most passes need their predecessor's
    /// results anyway, and one kind of barrier is easy to check.
    pub fn barrier(&mut self) {
        self.barrier_to(PASS_STAGES, Access::MEMORY_READ | Access::MEMORY_WRITE);
    }

    pub(super) fn barrier_to(&mut self, stage: Stage, access: Access) {
        let barrier = [vk::MemoryBarrier2::default()
            .src_stage_mask(PASS_STAGES)
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_stage_mask(stage)
            .dst_access_mask(access)];
        let dependency = vk::DependencyInfo::default().memory_barriers(&barrier);
        // SAFETY: the buffer is recording.
        unsafe { self.device().cmd_pipeline_barrier2(self.raw, &dependency) };
    }

    /// Binds sets 0 and up for every later dispatch and draw.
    pub fn bind(&mut self, layout: &Arc<PipelineLayout>, sets: &[Arc<DescriptorSet>]) {
        self.keep(layout);
        sets.iter().for_each(|set| self.keep(set));
        self.layout = layout.handle.raw;
        let sets: Vec<_> = sets.iter().map(|set| set.raw).collect();
        for point in [BindPoint::COMPUTE, BindPoint::GRAPHICS] {
            // SAFETY: the buffer is recording, and keeps the layout and the sets.
            unsafe { self.device().cmd_bind_descriptor_sets(self.raw, point, self.layout, 0, &sets, &[]) };
        }
    }

    /// Sets the push constants. Call [`bind`](Self::bind) first.
    pub fn push<T: bytemuck::Pod>(&mut self, constants: &T) {
        const { assert!(size_of::<T>() == PUSH_BYTES) };
        // SAFETY: the buffer is recording, and the size is the layout's.
        unsafe {
            self.device().cmd_push_constants(self.raw, self.layout, STAGES, 0, bytemuck::bytes_of(constants))
        };
    }

    fn use_pipeline(&mut self, point: BindPoint, pipeline: &Arc<Pipeline>) {
        self.keep(pipeline);
        // SAFETY: the buffer is recording, and keeps the pipeline.
        unsafe { self.device().cmd_bind_pipeline(self.raw, point, pipeline.handle.raw) };
    }

    pub fn dispatch(&mut self, pipeline: &Arc<Pipeline>, [x, y, z]: [u32; 3]) {
        self.use_pipeline(BindPoint::COMPUTE, pipeline);
        // SAFETY: the buffer is recording, with a compute pipeline bound.
        unsafe { self.device().cmd_dispatch(self.raw, x, y, z) };
    }

    /// Dispatches as many workgroups as the three words at `offset` say.
    pub fn dispatch_indirect(&mut self, pipeline: &Arc<Pipeline>, arguments: &Arc<Buffer>, offset: u64) {
        self.use_pipeline(BindPoint::COMPUTE, pipeline);
        self.keep(arguments);
        // SAFETY: the buffer is recording, with a compute pipeline bound, and keeps the arguments.
        unsafe { self.device().cmd_dispatch_indirect(self.raw, arguments.handle.raw, offset) };
    }

    /// Draws what the four words at `offset` say, over an area of `size` with no attachments.
    pub fn draw_indirect(
        &mut self,
        pipeline: &Arc<Pipeline>,
        size: [u32; 2],
        arguments: &Arc<Buffer>,
        offset: u64,
    ) {
        self.use_pipeline(BindPoint::GRAPHICS, pipeline);
        self.keep(arguments);
        let area = vk::Rect2D::from(vk::Extent2D { width: size[0], height: size[1] });
        let viewport = vk::Viewport::default().width(size[0] as f32).height(size[1] as f32).max_depth(1.0);
        let device = self.device();
        // SAFETY: the buffer is recording, with a graphics pipeline bound, and keeps the arguments.
        unsafe {
            device.cmd_begin_rendering(
                self.raw,
                &vk::RenderingInfo::default().render_area(area).layer_count(1),
            );
            device.cmd_set_viewport(self.raw, 0, &[viewport]);
            device.cmd_set_scissor(self.raw, 0, &[area]);
            device.cmd_draw_indirect(self.raw, arguments.handle.raw, offset, 1, 0);
            device.cmd_end_rendering(self.raw);
        }
    }

    pub fn submit(&mut self) -> Result<()> {
        self.submit_between(&[], &[])
    }

    /// Submits to start after the semaphores in `wait`, and to signal those in `signal` at the end.
    pub(super) fn submit_between(
        &mut self,
        wait: &[vk::SemaphoreSubmitInfo],
        signal: &[vk::SemaphoreSubmitInfo],
    ) -> Result<()> {
        if self.in_pass {
            self.end_pass();
            self.timestamps.mark(self.raw, None);
        }
        self.barrier_to(Stage::HOST, Access::HOST_READ);
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(self.raw)];
        let info = vk::SubmitInfo2::default()
            .command_buffer_infos(&buffers)
            .wait_semaphore_infos(wait)
            .signal_semaphore_infos(signal);
        // SAFETY: the buffer is recording, the fence is idle, and the lock gives us the queue alone.
        unsafe {
            self.device().end_command_buffer(self.raw)?;
            self.device().reset_fences(&[self.fence.raw])?;
            let queue = lock(&self.gpu().0.queue);
            self.device().queue_submit2(*queue, &[info], self.fence.raw)?;
            // Layer 1.4.341 crashes if a command buffer is freed before its own thread has retired it.
            if self.gpu().0.instance.is_gpu_assisted {
                self.device().queue_wait_idle(*queue)?;
            }
        }
        self.in_flight = true;
        Ok(())
    }

    pub fn is_finished(&self) -> Result<bool> {
        // SAFETY: the fence is alive.
        Ok(!self.in_flight || unsafe { self.device().get_fence_status(self.fence.raw)? })
    }

    /// Waits for the GPU, then lets go of all that was recorded.
    pub fn wait(&mut self) -> Result<()> {
        if std::mem::take(&mut self.in_flight) {
            // SAFETY: the fence was submitted.
            unsafe { self.device().wait_for_fences(&[self.fence.raw], true, u64::MAX)? };
        }
        self.kept.clear();
        Ok(())
    }

    /// The times of the passes, once they have finished.
    pub fn times(&mut self) -> Option<GpuTimes> {
        self.timestamps.read()
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        // Waiting fails only on a lost device, which uses nothing any more.
        self.wait().ok();
    }
}
