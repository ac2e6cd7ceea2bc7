//! Times passes with GPU timestamps.

use super::completion::Completion;
use super::device::Gpu;
use super::encoder::Encoder;
use super::handle::Owned;
use crate::Result;
use ash::vk;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Passes beyond this many count toward the last one that was marked.
const MAX_MARKS: usize = 128;

/// How long one pass took on the GPU.
#[derive(Clone, Debug, PartialEq)]
pub struct PassTime {
    /// The pass. One that runs twice in a frame appears twice.
    pub name: &'static str,
    /// When it began, after the frame's first timestamp.
    pub start_ms: f64,
    /// Its duration, with the barrier before it.
    pub ms: f64,
}

/// How long one frame took on the GPU.
#[derive(Clone, Debug, PartialEq)]
pub struct GpuTimes {
    /// From the first timestamp to the last.
    pub total_ms: f64,
    /// The passes, in order.
    pub passes: Vec<PassTime>,
    /// The first timestamp on the CPU's clock, where the device has calibrated timestamps.
    pub started: Option<Instant>,
}

impl GpuTimes {
    /// The time of all passes called `name`; zero if there is none.
    pub fn pass_ms(&self, name: &str) -> f64 {
        self.passes.iter().filter(|pass| pass.name == name).fold(0.0, |sum, pass| sum + pass.ms)
    }
}

/// Turns a queue's timestamps into time.
#[derive(Clone, Copy)]
struct Clock {
    valid_bits: u32,
    ns_per_tick: f64,
}

impl Clock {
    fn ms_between(self, earlier: u64, later: u64) -> f64 {
        let mask = u64::MAX.checked_shr(64 - self.valid_bits.min(64)).unwrap_or(0);
        (later.wrapping_sub(earlier) & mask) as f64 * self.ns_per_tick * 1e-6
    }

    /// `None` on a queue without timestamps, and for a zero sample, which some drivers give for a lost one.
    fn times(self, names: &[&'static str], ticks: &[u64]) -> Option<GpuTimes> {
        let (&first, &last) = (ticks.first()?, ticks.last()?);
        let pass = |(&name, pair): (&&'static str, &[u64])| PassTime {
            name,
            start_ms: self.ms_between(first, pair[0]),
            ms: self.ms_between(pair[0], pair[1]),
        };
        (self.valid_bits > 0 && !ticks.contains(&0)).then(|| GpuTimes {
            total_ms: self.ms_between(first, last),
            passes: names.iter().zip(ticks.windows(2)).map(pass).collect(),
            started: None,
        })
    }
}

/// Stamps the borders between one frame's passes.
pub(crate) struct PassTimer {
    pool: Arc<Owned<vk::QueryPool>>,
    clock: Clock,
    names: Vec<&'static str>,
    marks: u32,
    /// Of the commands that write the marks.
    completion: Completion,
    /// One moment on both clocks.
    calibration: Option<(Instant, u64)>,
}

impl PassTimer {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(MAX_MARKS as u32);
        // SAFETY: the device is alive.
        let pool = Arc::new(gpu.own(unsafe { gpu.raw().create_query_pool(&info, None)? }));
        let clock = Clock {
            valid_bits: gpu.0.adapter.queue_families[gpu.0.queue_family as usize].timestamp_valid_bits,
            ns_per_tick: gpu.limits().timestamp_period.into(),
        };
        Ok(Self {
            pool,
            clock,
            names: Vec::new(),
            marks: 0,
            completion: Completion::default(),
            calibration: None,
        })
    }

    /// Starts on a new frame, whose marks all go into `encoder`.
    pub fn start(&mut self, encoder: &mut Encoder) -> Result<()> {
        encoder.keep(&self.pool.gpu, self.pool.clone())?;
        // SAFETY: the buffer is recording, and keeps the pool.
        unsafe { encoder.device().cmd_reset_query_pool(encoder.raw, self.pool.raw, 0, MAX_MARKS as u32) };
        self.names.clear();
        self.marks = 0;
        self.completion = encoder.completion().clone();
        Ok(())
    }

    /// Stamps the end of all work so far, which is the start of the pass `next`.
    pub fn mark(&mut self, encoder: &mut Encoder, next: Option<&'static str>) {
        // The last mark is kept for the end of the frame.
        let has_room = (self.marks as usize) + usize::from(next.is_some()) < MAX_MARKS;
        if self.clock.valid_bits == 0 || !has_room || !self.completion.is_same_as(encoder.completion()) {
            return;
        }
        let stage = vk::PipelineStageFlags2::BOTTOM_OF_PIPE;
        // SAFETY: the buffer is recording, and is the one that reset and keeps the pool.
        unsafe { encoder.device().cmd_write_timestamp2(encoder.raw, stage, self.pool.raw, self.marks) };
        self.names.extend(next);
        self.marks += 1;
    }

    /// `None` until the commands have finished. It never waits.
    pub fn read(&mut self) -> Option<GpuTimes> {
        self.completion.time()?;
        let mut ticks = [0u64; MAX_MARKS];
        let ticks = ticks.get_mut(..self.marks as usize).filter(|ticks| !ticks.is_empty())?;
        let flags = vk::QueryResultFlags::TYPE_64;
        // SAFETY: these queries were written, and `ticks` has a place for each.
        unsafe { self.pool.gpu.raw().get_query_pool_results(self.pool.raw, 0, ticks, flags) }.ok()?;
        Some(GpuTimes { started: self.on_cpu_clock(ticks[0]), ..self.clock.times(&self.names, ticks)? })
    }

    fn on_cpu_clock(&mut self, tick: u64) -> Option<Instant> {
        let (calibrated_at, calibrated_tick) = self.calibrate()?;
        // The counter wraps, so the shorter way round is the true one.
        let ms_after = self.clock.ms_between(calibrated_tick, tick);
        let ms_before = self.clock.ms_between(tick, calibrated_tick);
        let gap = Duration::try_from_secs_f64(ms_after.min(ms_before) * 1e-3).ok()?;
        if ms_after < ms_before { calibrated_at.checked_add(gap) } else { calibrated_at.checked_sub(gap) }
    }

    fn calibrate(&mut self) -> Option<(Instant, u64)> {
        // Calibrating is a system call, and the clocks drift apart only slowly.
        const INTERVAL: Duration = Duration::from_secs(1);
        if self.calibration.is_none_or(|(at, _)| at.elapsed() > INTERVAL) {
            let functions = self.pool.gpu.0.calibration.as_ref()?;
            let domain = [vk::CalibratedTimestampInfoEXT::default().time_domain(vk::TimeDomainEXT::DEVICE)];
            // SAFETY: the extension is enabled only where it has the device's own domain.
            let (ticks, _) = unsafe { functions.get_calibrated_timestamps(&domain) }.ok()?;
            self.calibration = Some((Instant::now(), *ticks.first()?));
        }
        self.calibration
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn total_ms(valid_bits: u32, ticks: [u64; 2]) -> Option<f64> {
        Clock { valid_bits, ns_per_tick: 1e6 }.times(&["pass"], &ticks).map(|times| times.total_ms)
    }

    #[test]
    fn counters_wrap_at_their_own_width() {
        assert_eq!(total_ms(36, [(1 << 36) - 3, 4]), Some(7.0));
        assert_eq!(total_ms(64, [u64::MAX - 2, 4]), Some(7.0));
    }

    #[test]
    fn no_valid_bits_and_zero_samples_give_no_time() {
        assert_eq!(total_ms(0, [1, 2]), None);
        assert_eq!(total_ms(64, [5, 0]), None);
    }
}
