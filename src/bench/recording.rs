//! The frames of one run, and their summary.

use super::{Case, Pass, Run, Stat};
use crate::{Counts, FrameReport};
use std::collections::HashSet;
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

pub(super) fn milliseconds(duration: Duration) -> f64 {
    duration.as_nanos() as f64 / 1e6
}

/// Each name once, in order of first appearance.
pub(super) fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    names.filter(|&name| seen.insert(name)).collect()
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
        let stat = |sample: &dyn Fn(&Frame) -> Option<f64>| Stat::of(self.frames.iter().filter_map(sample));
        let frame_ms = stat(&|frame| Some(milliseconds(frame.interval))).unwrap_or_default();
        let gpu_ms = stat(&Frame::gpu_ms);
        let untimed = self.frames.iter().filter(|frame| frame.report.gpu.is_none()).count() as u32;
        let pass = |name: &str| Some(Pass { name: name.into(), gpu_ms: stat(&|frame| frame.pass_ms(name))? });
        let mean_survivors = |stage: usize| {
            let counts = stat(&|frame| Some(survivors(&frame.report.counts)[stage] as f64));
            counts.unwrap_or_default().mean.round() as u64
        };
        Run {
            case: self.case.clone(),
            frames,
            warmup: self.warmup,
            frame_ms,
            noise_ms: frame_ms.noise(frames),
            cpu_ms: stat(&|frame| Some(milliseconds(frame.report.cpu))).unwrap_or_default(),
            update_ms: stat(&|frame| Some(milliseconds(frame.update))),
            gpu_ms,
            dropped_gpu_samples: if gpu_ms.is_some() { untimed } else { 0 },
            survivors: STAGES
                .iter()
                .enumerate()
                .map(|(stage, &name)| (name.into(), mean_survivors(stage)))
                .collect(),
            passes: distinct(self.frames.iter().flat_map(Frame::pass_names))
                .into_iter()
                .filter_map(pass)
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{GpuTimes, PassTime};

    fn summary(frames: &[&[(&'static str, f64)]]) -> Run {
        let now = Instant::now();
        let frame = |passes: &&[(&'static str, f64)]| {
            let gpu = (!passes.is_empty()).then(|| GpuTimes {
                total_ms: passes.iter().map(|pass| pass.1).sum(),
                passes: passes.iter().map(|&(name, ms)| PassTime { name, start_ms: 0.0, ms }).collect(),
                started: None,
            });
            let (cpu, counts) = (Duration::from_millis(1), Counts::default());
            let report = FrameReport { started: now, cpu, finished: now, gpu, counts, complete: true };
            Frame { interval: Duration::from_millis(8), update: Duration::ZERO, report }
        };
        let frames = frames.iter().map(frame).collect();
        Recording { case: Case::default(), first_finished: now, warmup: 1, frames }.summary()
    }

    #[test]
    fn pass_means_add_up_though_passes_repeat_and_samples_drop() {
        let run = summary(&[&[("cull", 1.0), ("shadow", 4.0), ("cull", 2.0)], &[], &[("cull", 1.0)]]);
        let means: Vec<_> = run.passes.iter().map(|pass| (pass.name.as_str(), pass.gpu_ms.mean)).collect();
        assert_eq!(means, [("cull", 2.0), ("shadow", 2.0)]);
        assert_eq!((run.gpu_ms.unwrap().mean, run.dropped_gpu_samples, run.frames), (4.0, 1, 3));
    }

    #[test]
    fn a_queue_without_timestamps_has_no_gpu_times() {
        let run = summary(&[&[], &[]]);
        assert_eq!((run.gpu_ms, run.passes.len(), run.frame_ms.p50), (None, 0, 8.0));
    }
}
