//! A command buffer of our own, with the fence that says when it has finished.

use super::device::Gpu;
use super::encoder::{Encoder, InFlight};
use super::errors::lock;
use super::handle::Owned;
use crate::Result;
use ash::vk;

pub(crate) struct CommandBuffer {
    raw: vk::CommandBuffer,
    pool: Owned<vk::CommandPool>,
    fence: Owned<vk::Fence>,
    in_flight: InFlight,
    is_pending: bool,
}

/// What a submission waits for before it starts, and signals at its end.
#[derive(Clone, Copy)]
pub(super) struct Semaphores {
    pub wait: vk::Semaphore,
    pub signal: vk::Semaphore,
}

impl CommandBuffer {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let device = gpu.raw();
        let pool_info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.0.queue_family);
        // SAFETY: the family is the queue's, and the buffer is freed with its pool.
        unsafe {
            let pool = gpu.own(device.create_command_pool(&pool_info, None)?);
            let fence = gpu.own(device.create_fence(&Default::default(), None)?);
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool.raw).command_buffer_count(1);
            let raw = device.allocate_command_buffers(&info)?[0];
            Ok(Self { raw, pool, fence, in_flight: InFlight::new(gpu), is_pending: false })
        }
    }

    /// Waits for its last submission, records anew, and submits.
    ///
    /// What was recorded before a failure is submitted too, since its owners count on it having happened.
    pub fn submit<T>(&mut self, record: impl FnOnce(&mut Encoder) -> Result<T>) -> Result<T> {
        self.submit_between(None, record)
    }

    pub(super) fn submit_between<T>(
        &mut self,
        semaphores: Option<Semaphores>,
        record: impl FnOnce(&mut Encoder) -> Result<T>,
    ) -> Result<T> {
        self.wait()?;
        let device = self.pool.gpu.raw();
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer has finished. It is submitted below, and `drop` waits for it.
        let mut encoder = unsafe {
            device.reset_command_pool(self.pool.raw, Default::default())?;
            device.begin_command_buffer(self.raw, &info)?;
            self.in_flight.begin(self.raw)
        };
        let result = record(&mut encoder);
        self.end_and_submit(semaphores)?;
        result
    }

    fn end_and_submit(&mut self, semaphores: Option<Semaphores>) -> Result<()> {
        let at_any_stage = |semaphore| {
            vk::SemaphoreSubmitInfo::default()
                .semaphore(semaphore)
                .stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        };
        let wait = semaphores.map(|semaphores| at_any_stage(semaphores.wait));
        let signal = semaphores.map(|semaphores| at_any_stage(semaphores.signal));
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(self.raw)];
        let info = vk::SubmitInfo2::default()
            .command_buffer_infos(&buffers)
            .wait_semaphore_infos(wait.as_slice())
            .signal_semaphore_infos(signal.as_slice());
        let gpu = &self.pool.gpu;
        // SAFETY: the buffer is recording, the fence is idle, and the lock gives us the queue alone.
        unsafe {
            gpu.raw().end_command_buffer(self.raw)?;
            gpu.raw().reset_fences(&[self.fence.raw])?;
            let queue = lock(&gpu.0.queue);
            gpu.raw().queue_submit2(*queue, &[info], self.fence.raw)?;
            self.is_pending = true;
            // Layer 1.4.341 crashes if a command buffer is freed before its own thread has retired it.
            if gpu.0.instance.is_gpu_assisted {
                gpu.raw().queue_wait_idle(*queue)?;
            }
        }
        Ok(())
    }

    /// Waits for the GPU, then lets go of all that was recorded.
    pub fn wait(&mut self) -> Result<()> {
        if self.is_pending {
            // SAFETY: the fence was submitted, and once it is signalled the GPU has finished.
            unsafe {
                self.pool.gpu.raw().wait_for_fences(&[self.fence.raw], true, u64::MAX)?;
                self.in_flight.finish();
            }
            self.is_pending = false;
        }
        Ok(())
    }

    /// The same, but only if the GPU has finished already. A failure shows again in the next wait.
    pub fn poll(&mut self) {
        // SAFETY: the fence is alive.
        if self.is_pending && unsafe { self.pool.gpu.raw().get_fence_status(self.fence.raw) } == Ok(true) {
            self.wait().ok();
        }
    }
}

impl Drop for CommandBuffer {
    fn drop(&mut self) {
        // Waiting fails only on a lost device, which uses nothing any more.
        self.wait().ok();
    }
}
