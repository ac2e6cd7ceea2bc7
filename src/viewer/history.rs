//! The reports of the last frames, for the graph.

use crate::FrameReport;
use std::collections::VecDeque;
use std::time::Duration;

/// The figures are means over the frames of about this long.
const MEAN_SPAN: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct History {
    /// The latest first.
    pub reports: VecDeque<FrameReport>,
    /// Every pass seen so far. Its place here gives it its colour.
    pub passes: Vec<&'static str>,
}

impl History {
    pub const MAX_FRAMES: usize = 100;

    /// A frame that left geometry out was too quick, and is ignored.
    pub fn push(&mut self, report: FrameReport) {
        if !report.complete {
            return;
        }
        for pass in report.gpu.iter().flat_map(|times| &times.passes) {
            if !self.passes.contains(&pass.name) {
                self.passes.push(pass.name);
            }
        }
        self.reports.push_front(report);
        self.reports.truncate(Self::MAX_FRAMES);
    }

    pub fn recent_mean(&self, figure: impl Fn(&FrameReport) -> f64) -> f64 {
        let Some(latest) = self.reports.front() else { return 0.0 };
        let recent = self.reports.iter().take_while(|report| latest.finished - report.finished < MEAN_SPAN);
        let sum: f64 = recent.clone().map(figure).sum();
        sum / recent.count() as f64
    }
}
