//! Warms up, then times frames from an idle GPU to an idle GPU.

use super::motion::Motion;
use super::{Case, Frame, Recording, Route, Stress};
use crate::{Error, Renderer, Result};
use std::time::{Duration, Instant};

/// Long enough for a GPU's clocks to rise.
const WARMUP_TIME: Duration = Duration::from_millis(500);
const RUN_BUDGET: Duration = Duration::from_secs(5);
/// The count decides how far the camera turns. Coarse steps let repeated runs draw the same frames.
const FRAME_COUNTS: [u32; 8] = [500, 200, 100, 50, 20, 10, 5, 3];
const MOST_RESTARTS: usize = 16;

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

    let mut last_batch = draw_completely(renderer, &motion, 0..1)?;
    let first_finished = Instant::now();
    let mut warmup = 1;
    loop {
        let left = match plan.warmup {
            Some(wanted) => wanted.saturating_sub(warmup),
            None if warmup > 1 && first_finished.elapsed() >= WARMUP_TIME => 0,
            None => warmup,
        };
        if left == 0 {
            break;
        }
        // Playing the run backwards sizes the queues for it, and ends beside its first frame.
        let batch = left.min(FRAME_COUNTS[0]);
        last_batch = draw_completely(renderer, &motion, (1..=batch).rev())?;
        warmup += batch;
    }

    let typical = last_batch.iter().map(|frame| frame.interval).sum::<Duration>() / last_batch.len() as u32;
    let count = plan.frames.unwrap_or(frames_within_budget(typical)).max(1);
    let frames = draw_completely(renderer, &motion, 0..count)?;
    motion.undo(renderer)?;
    let case = Case { camera: route.name().into(), ..Case::default() };
    Ok(Recording { case, first_finished, warmup, frames })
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
    for _ in 0..MOST_RESTARTS {
        let frames = draw(renderer, motion, numbers.clone())?;
        if !frames.is_empty() && frames.iter().all(|frame| frame.report.complete) {
            return Ok(frames);
        }
    }
    Err(Error::Device("the GPU's queues keep overflowing, so no complete frames could be timed".into()))
}

fn draw(renderer: &mut Renderer, motion: &Motion, numbers: impl Iterator<Item = u32>) -> Result<Vec<Frame>> {
    let (count, _) = numbers.size_hint();
    let (mut updates, mut reports) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let mut previous = Instant::now();
    for number in numbers {
        let update = Instant::now();
        let (camera, time) = motion.advance(renderer, number)?;
        updates.push(update.elapsed());
        renderer.draw(&camera, time)?;
        reports.append(&mut renderer.take_reports());
    }
    renderer.finish()?;
    reports.append(&mut renderer.take_reports());
    let frames = reports.into_iter().zip(updates).map(|(report, update)| {
        let interval = report.finished - std::mem::replace(&mut previous, report.finished);
        Frame { interval, update, report }
    });
    Ok(frames.collect())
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
