//! A command buffer of our own, with the fence that says when it has finished.

use super::device::Gpu;
use super::encoder::{Encoder, InFlight};
use super::handle::Owned;
use super::submissions::Submissions;
use crate::Result;
use crate::locks::lock;
use ash::vk;

pub(crate) struct CommandBuffer {
    submissions: Submissions,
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
        // SAFETY: the device is alive.
        let fence = gpu.own(unsafe { gpu.raw().create_fence(&Default::default(), None)? });
        Ok(Self {
            submissions: Submissions::new(gpu)?,
            fence,
            in_flight: InFlight::new(gpu),
            is_pending: false,
        })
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
        // SAFETY: the last recording has finished. This one is submitted below, and `drop` waits for it.
        let mut encoder = unsafe { self.in_flight.begin(self.submissions.restart()?) };
        encoder.submissions = Some(&mut self.submissions);
        let result = record(&mut encoder);
        self.end_and_submit(semaphores)?;
        result
    }

    fn end_and_submit(&mut self, semaphores: Option<Semaphores>) -> Result<()> {
        let gpu = &self.fence.gpu;
        let queue = lock(&gpu.0.queue);
        // SAFETY: the buffers are recording, the fence is idle, and the lock gives us the queue alone.
        unsafe {
            let buffers = self.submissions.end()?;
            gpu.raw().reset_fences(&[self.fence.raw])?;
            let submitted = submit_in_turn(gpu, *queue, &buffers, semaphores, self.fence.raw);
            // After a failure, no fence tells when the earlier buffers have finished. And layer 1.4.341 crashes if a
            // command buffer is freed before its own thread has retired it.
            if submitted.is_err() || gpu.0.instance.is_gpu_assisted {
                gpu.raw().queue_wait_idle(*queue)?;
            }
            submitted?;
        }
        self.is_pending = true;
        Ok(())
    }

    /// Waits for the GPU, then lets go of all that was recorded.
    pub fn wait(&mut self) -> Result<()> {
        if self.is_pending {
            // SAFETY: the fence was submitted, and once it is signalled the GPU has finished.
            unsafe {
                self.fence.gpu.raw().wait_for_fences(&[self.fence.raw], true, u64::MAX)?;
                self.in_flight.finish();
            }
            self.is_pending = false;
        }
        Ok(())
    }

    /// The same, but only if the GPU has finished already. A failure shows again in the next wait.
    pub fn poll(&mut self) {
        // SAFETY: the fence is alive.
        if self.is_pending && unsafe { self.fence.gpu.raw().get_fence_status(self.fence.raw) } == Ok(true) {
            self.wait().ok();
        }
    }
}

/// Each buffer gets a submission of its own. The first waits, and the last signals.
///
/// # Safety
/// The buffers are ready, the fence is unsignalled, and no other thread uses the queue.
unsafe fn submit_in_turn(
    gpu: &Gpu,
    queue: vk::Queue,
    buffers: &[vk::CommandBuffer],
    semaphores: Option<Semaphores>,
    fence: vk::Fence,
) -> Result<()> {
    let at_any_stage = |semaphore| {
        vk::SemaphoreSubmitInfo::default()
            .semaphore(semaphore)
            .stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
    };
    for (index, &buffer) in buffers.iter().enumerate() {
        let is_last = index + 1 == buffers.len();
        let wait = semaphores.filter(|_| index == 0).map(|semaphores| at_any_stage(semaphores.wait));
        let signal = semaphores.filter(|_| is_last).map(|semaphores| at_any_stage(semaphores.signal));
        let buffer = [vk::CommandBufferSubmitInfo::default().command_buffer(buffer)];
        let info = vk::SubmitInfo2::default()
            .command_buffer_infos(&buffer)
            .wait_semaphore_infos(wait.as_slice())
            .signal_semaphore_infos(signal.as_slice());
        // SAFETY: the caller's promise.
        unsafe { gpu.raw().queue_submit2(queue, &[info], if is_last { fence } else { vk::Fence::null() })? };
    }
    Ok(())
}

impl Drop for CommandBuffer {
    fn drop(&mut self) {
        // Waiting fails only on a lost device, which uses nothing any more.
        self.wait().ok();
    }
}
