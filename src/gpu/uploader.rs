//! Where uploads are recorded, so that one piece of code serves both loading and editing.

use super::command_buffer::CommandBuffer;
use super::encoder::Encoder;
use crate::Result;

/// Record about this much at a time. While loading, no more then waits in host memory.
pub(crate) const UPLOAD_PIECE_BYTES: usize = 8 << 20;

pub(crate) enum Uploader<'a, 'encoder> {
    /// While loading: each piece is submitted at once.
    Immediate(&'a mut CommandBuffer),
    /// Between frames: all go at the start of the next frame's commands, and nothing waits.
    InFrame(&'a mut Encoder<'encoder>),
}

impl Uploader<'_, '_> {
    /// Records one piece, which starts after all earlier work.
    pub fn record<T>(&mut self, piece: impl FnOnce(&mut Encoder) -> Result<T>) -> Result<T> {
        let after_barrier = |encoder: &mut Encoder| {
            encoder.barrier();
            piece(encoder)
        };
        match self {
            Self::Immediate(commands) => commands.submit(after_barrier),
            Self::InFrame(encoder) => after_barrier(encoder),
        }
    }
}
