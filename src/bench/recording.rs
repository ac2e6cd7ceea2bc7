//! The frames of one run, and their summary.

use super::names::distinct;
use super::results::{Case, Pass, Run};
use super::stat::{Stat, milliseconds};
use crate::{Counts, FrameReport};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// One timed frame.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Wall clock since the frame before finished, or for the first since the run began.
    pub interval: Duration,
    /// Posing the camera, changing settings and moving instances.
    pub update: Duration,
    /// What the renderer measured.
    pub report: FrameReport,
}

/// Every timed frame of one run.
#[derive(Clone, Debug)]
pub struct Recording {
    /// What was drawn.
    pub case: Case,
    /// When the warm-up's first complete frame finished.
    pub first_finished: Instant,
    /// How many frames the warm-up drew.
    pub warmup: u32,
    /// The timed frames.
    pub frames: Vec<Frame>,
}

/// The keys of [`Run::survivors`], from coarse to fine.
pub const STAGES: [&str; 5] = ["cells", "instances", "impostors", "clusters", "triangles"];

pub(super) fn survivors(counts: &Counts) -> [u64; 5] {
    [counts.cells, counts.instances, counts.impostors, counts.clusters, counts.triangles]
}

impl Frame {
    /// The GPU time of all passes called `name`; `None` without timestamps.
    pub fn pass_ms(&self, name: &str) -> Option<f64> {
        self.report.gpu.as_ref().map(|times| times.pass_ms(name))
    }

    /// The GPU time from the first timestamp to the last.
    pub fn gpu_ms(&self) -> Option<f64> {
        self.report.gpu.as_ref().map(|times| times.total_ms)
    }

    pub(super) fn pass_names(&self) -> impl Iterator<Item = &str> {
        self.report.gpu.iter().flat_map(|times| &times.passes).map(|pass| pass.name)
    }
}

impl Recording {
    /// The run's statistics.
    pub fn summary(&self) -> Run {
        let frames = self.frames.len() as u32;
        let frame_ms = self.cpu_stat(|frame| frame.interval);
        let gpu_ms = Stat::of(self.frames.iter().filter_map(Frame::gpu_ms));
        let untimed = self.frames.iter().filter(|frame| frame.report.gpu.is_none()).count() as u32;
        Run {
            case: self.case.clone(),
            frames,
            warmup: self.warmup,
            frame_ms,
            noise_ms: frame_ms.noise(frames),
            cpu_ms: self.cpu_stat(|frame| frame.report.cpu),
            update_ms: Some(self.cpu_stat(|frame| frame.update)),
            gpu_ms,
            dropped_gpu_samples: if gpu_ms.is_some() { untimed } else { 0 },
            pass_share: self.pass_share(),
            survivors: self.mean_survivors(),
            passes: self.passes(),
        }
    }

    fn cpu_stat(&self, duration: impl Fn(&Frame) -> Duration) -> Stat {
        Stat::of(self.frames.iter().map(duration).map(milliseconds)).unwrap_or_default()
    }

    /// The GPU's clock times the passes and the CPU's the frames, so neither follows from the other.
    fn pass_share(&self) -> Option<f64> {
        let mut passes_ms = 0.0;
        let mut wall_clock_ms = 0.0;
        for frame in &self.frames {
            let Some(times) = &frame.report.gpu else { continue };
            passes_ms += times.passes.iter().map(|pass| pass.ms).sum::<f64>();
            wall_clock_ms += milliseconds(frame.interval);
        }
        (wall_clock_ms > 0.0).then(|| passes_ms / wall_clock_ms)
    }

    fn mean_survivors(&self) -> BTreeMap<String, u64> {
        let mut means = BTreeMap::new();
        for (stage, name) in STAGES.into_iter().enumerate() {
            let counts = self.frames.iter().map(|frame| survivors(&frame.report.counts)[stage] as f64);
            let mean = Stat::of(counts).unwrap_or_default().mean;
            means.insert(name.into(), mean.round() as u64);
        }
        means
    }

    fn passes(&self) -> Vec<Pass> {
        let pass = |name: &str| {
            let gpu_ms = Stat::of(self.frames.iter().filter_map(|frame| frame.pass_ms(name)))?;
            Some(Pass { name: name.into(), gpu_ms })
        };
        let names = distinct(self.frames.iter().flat_map(Frame::pass_names));
        names.into_iter().filter_map(pass).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{GpuTimes, PassTime};

    /// A frame of 8 ms by the wall clock. Without passes, it has no timestamps.
    fn frame(passes: &[(&'static str, f64)]) -> Frame {
        let times = GpuTimes {
            total_ms: passes.iter().map(|(_, ms)| ms).sum(),
            passes: passes.iter().map(|&(name, ms)| PassTime { name, start_ms: 0.0, ms }).collect(),
            started: None,
        };
        let report = FrameReport {
            started: Instant::now(),
            cpu: Duration::from_millis(1),
            finished: Instant::now(),
            gpu: (!passes.is_empty()).then_some(times),
            counts: Counts::default(),
            complete: true,
        };
        Frame { interval: Duration::from_millis(8), update: Duration::ZERO, report }
    }

    fn summary(frames: &[&[(&'static str, f64)]]) -> Run {
        let frames = frames.iter().map(|passes| frame(passes)).collect();
        Recording { case: Case::default(), first_finished: Instant::now(), warmup: 1, frames }.summary()
    }

    #[test]
    fn pass_means_add_up_though_passes_repeat_and_samples_drop() {
        let run = summary(&[&[("cull", 1.0), ("shadow", 4.0), ("cull", 2.0)], &[], &[("cull", 1.0)]]);
        let means: Vec<_> = run.passes.iter().map(|pass| (pass.name.as_str(), pass.gpu_ms.mean)).collect();
        assert_eq!(means, [("cull", 2.0), ("shadow", 2.0)]);
        assert_eq!((run.gpu_ms.unwrap().mean, run.dropped_gpu_samples, run.frames), (4.0, 1, 3));
    }

    #[test]
    fn the_wall_clock_disagrees_with_a_missing_pass_and_with_a_wrong_gpu_clock() {
        let verdict = |passes: &[(&'static str, f64)]| {
            // The frame without timestamps counts on neither side.
            let run = summary(&[passes, &[], passes]);
            (run.pass_share, run.passes_account_for_frame())
        };
        assert_eq!(verdict(&[("cull", 2.0), ("shade", 6.0)]), (Some(1.0), Some(true)));
        assert_eq!(verdict(&[("shade", 6.0)]), (Some(0.75), Some(false)));
        assert_eq!(verdict(&[("cull", 4.0), ("shade", 12.0)]), (Some(2.0), Some(false)));
    }

    #[test]
    fn a_queue_without_timestamps_has_no_gpu_times() {
        let run = summary(&[&[], &[]]);
        assert_eq!((run.gpu_ms, run.pass_share, run.passes.len(), run.frame_ms.p50), (None, None, 0, 8.0));
    }
}
