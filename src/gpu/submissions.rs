//! Cuts a recording into several submissions. Windows resets a GPU that takes two seconds over one.

use super::device::Gpu;
use super::encoder::Encoder;
use super::handle::Owned;
use crate::Result;
use ash::vk;

/// Twice those of a frame of 1920x1080 with full shading, which an H100 draws in a millisecond. That leaves room for a
/// GPU that is some hundred times as slow.
const MAX_GROUPS: u64 = 750_000;

/// The command buffers of one recording.
pub(super) struct Submissions {
    pool: Owned<vk::CommandPool>,
    /// They are freed with the pool.
    buffers: Vec<vk::CommandBuffer>,
    used: usize,
    /// The workgroups that the last one is known to run.
    groups: u64,
}

impl Submissions {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.0.queue_family);
        // SAFETY: the family is the queue's.
        let pool = gpu.own(unsafe { gpu.raw().create_command_pool(&info, None)? });
        Ok(Self { pool, buffers: Vec::new(), used: 0, groups: 0 })
    }

    /// Starts a recording, and returns its first buffer.
    ///
    /// # Safety
    /// The GPU has finished the last.
    pub unsafe fn restart(&mut self) -> Result<vk::CommandBuffer> {
        // SAFETY: the caller's promise.
        unsafe { self.pool.gpu.raw().reset_command_pool(self.pool.raw, Default::default())? };
        self.used = 0;
        self.begin_next()
    }

    /// Those before it go on recording until [`end`](Self::end), so a failure leaves them as they were.
    fn begin_next(&mut self) -> Result<vk::CommandBuffer> {
        let device = self.pool.gpu.raw();
        if self.used == self.buffers.len() {
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(self.pool.raw).command_buffer_count(1);
            // SAFETY: `&mut self` gives us the pool alone.
            self.buffers.extend(unsafe { device.allocate_command_buffers(&info)? });
        }
        let buffer = self.buffers[self.used];
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer is new, or has been reset with its pool.
        unsafe { device.begin_command_buffer(buffer, &info)? };
        self.used += 1;
        self.groups = 0;
        Ok(buffer)
    }

    /// Returns the buffers, in order, ready to be submitted.
    ///
    /// # Safety
    /// A recording has been started, and not yet ended.
    pub unsafe fn end(&mut self) -> Result<Vec<vk::CommandBuffer>> {
        let used = &self.buffers[..self.used];
        // SAFETY: the caller's promise.
        used.iter().try_for_each(|&buffer| unsafe { self.pool.gpu.raw().end_command_buffer(buffer) })?;
        Ok(used.to_vec())
    }
}

impl Encoder<'_> {
    /// What follows goes into a submission of its own. Barriers reach across. A caller's command buffer cannot be cut.
    pub(crate) fn end_submission(&mut self) -> Result<()> {
        if let Some(submissions) = &mut self.submissions {
            let next = submissions.begin_next()?;
            // Some of Mesa's drivers crash on a label that ends in another buffer than it began in.
            let label = self.set_label(None);
            self.raw = next;
            self.set_label(label);
            self.bound_sets = None;
        }
        Ok(())
    }

    /// Ends the submission if so many more workgroups would make it too long.
    pub(super) fn make_room_for(&mut self, groups: u64) -> Result<()> {
        if self.submissions.as_ref().is_some_and(|it| it.groups > 0 && it.groups + groups > MAX_GROUPS) {
            self.end_submission()?;
        }
        if let Some(submissions) = &mut self.submissions {
            submissions.groups += groups;
        }
        Ok(())
    }

    /// So far.
    #[cfg(test)]
    pub(crate) fn submission_count(&self) -> usize {
        self.submissions.as_ref().map_or(1, |submissions| submissions.used)
    }
}
