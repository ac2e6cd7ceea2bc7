//! Decides whether the window can start again after its device has failed, and on which device.

use crate::{Error, Gpu, Result};
use std::time::{Duration, Instant};

/// A device that is lost more often than this within the time below is given up.
const MAX_LOSSES: usize = 3;
const LOSSES_COUNT_FOR: Duration = Duration::from_secs(10 * 60);
/// A driver can take seconds to reset its device.
const OPENING_TRIES: u32 = 20;
const OPENING_PAUSE: Duration = Duration::from_millis(500);

pub(super) struct Recovery {
    /// The one in use.
    gpu: Gpu,
    /// Whether it was opened here, in place of the caller's.
    is_own: bool,
    losses: Losses,
}

impl Recovery {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), is_own: false, losses: Losses::default() }
    }

    pub fn may_mend(error: &Error) -> bool {
        matches!(error, Error::DeviceLost | Error::OutOfMemory)
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Makes [`gpu`](Self::gpu) fit for another start after `error`, or else returns what the window ends with.
    /// All that was made on the device should have been dropped.
    pub fn mend(&mut self, error: Error) -> Result<()> {
        match error {
            Error::OutOfMemory if self.gpu.lower_memory_budget() => Ok(()),
            Error::DeviceLost if self.losses.note(Instant::now()) => self.replace_device(),
            Error::DeviceLost => {
                tracing::warn!("the GPU is lost again and again; try --quality low, or another --device");
                Err(error)
            }
            error => Err(error),
        }
    }

    fn replace_device(&mut self) -> Result<()> {
        tracing::warn!("{}; starting again", Error::DeviceLost);
        let mut opened = self.gpu.reopen();
        for _ in 1..OPENING_TRIES {
            if opened.is_ok() {
                break;
            }
            std::thread::sleep(OPENING_PAUSE);
            opened = self.gpu.reopen();
        }
        self.gpu = opened?;
        self.is_own = true;
        Ok(())
    }

    /// The caller closes its own device, but cannot ask what the validation layer said of ours.
    pub fn close(self) -> Result<()> {
        if self.is_own { self.gpu.close() } else { Ok(()) }
    }
}

/// When devices were lost lately.
#[derive(Default)]
struct Losses(Vec<Instant>);

impl Losses {
    /// Returns whether another start is worth a try.
    fn note(&mut self, now: Instant) -> bool {
        self.0.retain(|&lost| now - lost < LOSSES_COUNT_FOR);
        self.0.push(now);
        self.0.len() <= MAX_LOSSES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn losses_in_a_row_are_given_up_and_one_a_day_never_is() {
        let verdicts = |seconds_apart: u64| {
            let (mut losses, start) = (Losses::default(), Instant::now());
            [0, 1, 2, 3, 4].map(|index| losses.note(start + Duration::from_secs(index * seconds_apart)))
        };
        assert_eq!(verdicts(5), [true, true, true, false, false]);
        assert_eq!(verdicts(24 * 60 * 60), [true; 5]);
    }
}
