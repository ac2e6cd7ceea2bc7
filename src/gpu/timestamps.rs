//! Times passes with GPU timestamps.

use super::Gpu;
use super::handle::Owned;
use crate::Result;
use ash::vk;
use std::time::{Duration, Instant};

/// Passes beyond this many count toward the last one that was marked.
const MOST_MARKS: usize = 128;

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

pub(super) struct Timestamps {
    pool: Owned<vk::QueryPool>,
    clock: Clock,
    names: Vec<&'static str>,
    marks: u32,
    /// One moment on both clocks.
    calibration: Option<(Instant, u64)>,
}

impl Timestamps {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(MOST_MARKS as u32);
        // SAFETY: the device is alive.
        let pool = gpu.own(unsafe { gpu.raw().create_query_pool(&info, None)? });
        let clock = Clock {
            valid_bits: gpu.0.adapter.timestamp_bits,
            ns_per_tick: gpu.limits().timestamp_period.into(),
        };
        Ok(Self { pool, clock, names: Vec::new(), marks: 0, calibration: None })
    }

    pub fn reset(&mut self, commands: vk::CommandBuffer) {
        // SAFETY: `commands` is recording, and owns this pool.
        unsafe { self.pool.gpu.raw().cmd_reset_query_pool(commands, self.pool.raw, 0, MOST_MARKS as u32) };
        self.names.clear();
        self.marks = 0;
    }

    /// Stamps the end of all work so far, which is the start of the pass `next`.
    pub fn mark(&mut self, commands: vk::CommandBuffer, next: Option<&'static str>) {
        let is_full = next.is_some() && self.names.len() + 1 == MOST_MARKS;
        if self.clock.valid_bits == 0 || is_full {
            return;
        }
        let stage = vk::PipelineStageFlags2::BOTTOM_OF_PIPE;
        // SAFETY: `commands` is recording; the query is within the pool, and was reset.
        unsafe { self.pool.gpu.raw().cmd_write_timestamp2(commands, stage, self.pool.raw, self.marks) };
        self.names.extend(next);
        self.marks += 1;
    }

    /// Never waits: it is called after the fence.
    pub fn read(&mut self) -> Option<GpuTimes> {
        let mut ticks = [0u64; MOST_MARKS];
        let ticks = ticks.get_mut(..self.marks as usize).filter(|ticks| !ticks.is_empty())?;
        let flags = vk::QueryResultFlags::TYPE_64;
        // SAFETY: these queries were written, and `ticks` has a place for each.
        unsafe { self.pool.gpu.raw().get_query_pool_results(self.pool.raw, 0, ticks, flags) }.ok()?;
        Some(GpuTimes { started: self.on_cpu_clock(ticks[0]), ..self.clock.times(&self.names, ticks)? })
    }

    fn on_cpu_clock(&mut self, tick: u64) -> Option<Instant> {
        // Calibrating is a system call, and the clocks drift apart only slowly.
        if self.calibration.is_none_or(|(at, _)| at.elapsed() > Duration::from_secs(1)) {
            let domain = [vk::CalibratedTimestampInfoEXT::default().time_domain(vk::TimeDomainEXT::DEVICE)];
            // SAFETY: the extension is enabled, and always has the device's own domain.
            let (now, _) =
                unsafe { self.pool.gpu.0.calibration.as_ref()?.get_calibrated_timestamps(&domain) }.ok()?;
            self.calibration = Some((Instant::now(), *now.first()?));
        }
        let (at, at_tick) = self.calibration?;
        let (after, before) = (self.clock.ms_between(at_tick, tick), self.clock.ms_between(tick, at_tick));
        let gap = Duration::try_from_secs_f64(after.min(before) * 1e-3).ok()?;
        if after < before { at.checked_add(gap) } else { at.checked_sub(gap) }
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
