//! Warms up, then times frames from an idle GPU to an idle GPU.

use super::motion::{Motion, Route, Stress};
use super::recording::{Frame, Recording};
use super::results::Case;
use crate::{Error, Renderer, Result};
use std::time::{Duration, Instant};

/// Long enough for a GPU's clocks to rise.
const WARMUP_TIME: Duration = Duration::from_millis(500);
const RUN_BUDGET: Duration = Duration::from_secs(5);
/// The count decides how far the camera turns. Coarse steps let repeated runs draw the same frames.
const FRAME_COUNTS: [u32; 8] = [500, 200, 100, 50, 20, 10, 5, 3];
const MAX_WARMUP_BATCH: u32 = FRAME_COUNTS[0];
const MAX_RESTARTS: usize = 16;

/// How to time a run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plan {
    /// Timed frames. By default 500, or fewer if those would take over five seconds.
    pub frames: Option<u32>,
    /// Frames before those; one is always drawn. By default as many as take half a second or more.
    pub warmup: Option<u32>,
    /// The time of the first timed frame, in seconds. Each frame adds 1/60.
    pub time: f64,
    /// What else changes in each frame.
    pub stress: Stress,
}

/// Times frames along `route`, and leaves the scene as it was.
pub fn measure(renderer: &mut Renderer, route: &Route, plan: &Plan) -> Result<Recording> {
    let motion = Motion::new(renderer.scene(), route, plan.stress, plan.time)?;
    renderer.finish()?;
    renderer.take_reports();

    let warmup = warm_up(renderer, &motion, plan.warmup)?;
    let count = plan.frames.unwrap_or(frames_within_budget(warmup.frame_time)).max(1);
    let frames = draw_completely(renderer, &motion, 0..count)?;
    motion.undo(renderer)?;
    let case = Case { camera: route.name().into(), ..Case::default() };
    Ok(Recording { case, first_finished: warmup.first_finished, warmup: warmup.frames, frames })
}

struct Warmup {
    first_finished: Instant,
    frames: u32,
    /// The mean of the last batch.
    frame_time: Duration,
}

/// Draws `wanted` frames, or else batches that double until [`WARMUP_TIME`] has passed.
fn warm_up(renderer: &mut Renderer, motion: &Motion, wanted: Option<u32>) -> Result<Warmup> {
    let mut last_batch = draw_completely(renderer, motion, 0..1)?;
    // A world that streams is timed with the detail that it is meant to have.
    renderer.complete()?;
    renderer.take_reports();
    let first_finished = Instant::now();
    let mut frames = 1;
    loop {
        let left = match wanted {
            Some(wanted) => wanted.saturating_sub(frames),
            None if frames > 1 && first_finished.elapsed() >= WARMUP_TIME => 0,
            None => frames,
        };
        if left == 0 {
            break;
        }
        // Playing the run backwards sizes the queues for it, and ends beside its first frame.
        let batch = left.min(MAX_WARMUP_BATCH);
        last_batch = draw_completely(renderer, motion, (1..=batch).rev())?;
        frames += batch;
    }
    let batch_time: Duration = last_batch.iter().map(|frame| frame.interval).sum();
    Ok(Warmup { first_finished, frames, frame_time: batch_time / last_batch.len() as u32 })
}

fn frames_within_budget(frame: Duration) -> u32 {
    let [.., fewest] = FRAME_COUNTS;
    FRAME_COUNTS.into_iter().find(|&count| frame * count <= RUN_BUDGET).unwrap_or(fewest)
}

/// A frame whose queues overflowed left geometry out and was too quick, so all are drawn again.
fn draw_completely(
    renderer: &mut Renderer,
    motion: &Motion,
    numbers: impl Iterator<Item = u32> + Clone,
) -> Result<Vec<Frame>> {
    for _ in 0..MAX_RESTARTS {
        let frames = draw(renderer, motion, numbers.clone())?;
        if !frames.is_empty() && frames.iter().all(|frame| frame.report.complete) {
            return Ok(frames);
        }
    }
    Err(Error::Device("the GPU's queues keep overflowing, so no complete frames could be timed".into()))
}

fn draw(renderer: &mut Renderer, motion: &Motion, numbers: impl Iterator<Item = u32>) -> Result<Vec<Frame>> {
    let mut updates = Vec::new();
    let mut reports = Vec::new();
    let started = Instant::now();
    for number in numbers {
        let update_started = Instant::now();
        let (camera, time) = motion.advance(renderer, number)?;
        updates.push(update_started.elapsed());
        renderer.draw(&camera, time)?;
        reports.append(&mut renderer.take_reports());
    }
    renderer.finish()?;
    reports.append(&mut renderer.take_reports());

    let mut frames = Vec::new();
    let mut last_finished = started;
    for (report, update) in reports.into_iter().zip(updates) {
        let interval = report.finished - last_finished;
        last_finished = report.finished;
        frames.push(Frame { interval, update, report });
    }
    Ok(frames)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_gpu_draws_the_same_frames_and_slow_devices_few() {
        let counts = [300, 2_000, 10_000, 30_000, 900_000, 60_000_000].map(Duration::from_micros);
        assert_eq!(counts.map(frames_within_budget), [500, 500, 500, 100, 5, 3]);
    }
}
