//! Chooses how much of the picture to give up while the view moves, from how long frames take.
//!
//! It reads no clock and knows no device: it is told of motion and of frames.

use crate::render::Reduction;
use std::time::{Duration, Instant};

/// From the full picture down. Each scale has half the pixels of the one before. Another size needs no new
/// pipelines but other effects do, so those go in one step, which the first frames can build ahead.
const STEPS: [Reduction; 6] = [
    Reduction::NONE,
    Reduction { scale: 0.7, ..Reduction::NONE },
    Reduction { scale: 0.5, ..Reduction::NONE },
    Reduction::LOW,
    Reduction { scale: 0.35, ..Reduction::LOW },
    Reduction { scale: 0.25, ..Reduction::LOW },
];
/// A frame without rays takes about this share of the time.
const COST_WITHOUT_RAYS: f64 = 0.7;

/// Slower frames step down, to where they should take the second time. A step up must promise the third.
/// The gaps between the three keep it from going back and forth.
const SLOW_FRAME: Duration = Duration::from_millis(42);
const TARGET_FRAME: Duration = Duration::from_millis(33);
const QUICK_FRAME: Duration = Duration::from_millis(25);
/// It goes by the median of so many frames, so that a single slow one changes nothing.
const FRAMES_IN_MEDIAN: usize = 3;
/// A step up needs this many quick medians in a row, and twice as many after each that had to be taken back.
const FIRST_PATIENCE: u32 = 10;
/// The view is at rest once it has not moved for this long.
const REST_DELAY: Duration = Duration::from_millis(400);

pub(super) struct Governor {
    /// The one of [`STEPS`] for a moving view. It is kept for the next movement.
    moving_step: usize,
    /// `None` at rest.
    last_motion: Option<Instant>,
    /// Frames that began before this were drawn at another step.
    step_since: Option<Instant>,
    frame_times: Vec<Duration>,
    quick_medians: u32,
    patience: u32,
    has_stepped_up: bool,
}

impl Default for Governor {
    fn default() -> Self {
        Self {
            moving_step: 0,
            last_motion: None,
            step_since: None,
            frame_times: Vec::new(),
            quick_medians: 0,
            patience: FIRST_PATIENCE,
            has_stepped_up: false,
        }
    }
}

impl Governor {
    /// For the next frame.
    pub fn reduction(&self) -> Reduction {
        STEPS[self.step()]
    }

    /// How long until the view is at rest, unless it moves again.
    pub fn rest_in(&self, now: Instant) -> Option<Duration> {
        self.last_motion.map(|last| (last + REST_DELAY).saturating_duration_since(now))
    }

    /// Says whether the view has moved since the last call.
    pub fn note_view(&mut self, has_moved: bool, now: Instant) {
        let step = self.step();
        if has_moved {
            self.last_motion = Some(now);
        } else if self.rest_in(now) == Some(Duration::ZERO) {
            self.last_motion = None;
        }
        self.restart_if_changed(step, now);
    }

    /// Says how long the GPU took over a frame. Those at rest count too, so the first movement starts at a good step.
    pub fn note_frame(&mut self, started: Instant, time: Duration, now: Instant) {
        if self.step_since.is_some_and(|since| started < since) {
            return;
        }
        self.frame_times.push(time);
        if self.frame_times.len() == FRAMES_IN_MEDIAN {
            self.frame_times.sort();
            let median = self.frame_times[FRAMES_IN_MEDIAN / 2];
            self.frame_times.clear();
            let step = self.step();
            self.judge(median);
            self.restart_if_changed(step, now);
        }
    }

    fn step(&self) -> usize {
        if self.last_motion.is_some() { self.moving_step } else { 0 }
    }

    fn judge(&mut self, median: Duration) {
        // A view at rest keeps its shadows and snow, so its speed promises nothing for one that moves.
        let is_moving = self.last_motion.is_some();
        let quick_step = self.best_step(median, QUICK_FRAME);
        if median > SLOW_FRAME {
            self.step_down_to(self.best_step(median, TARGET_FRAME));
        } else if is_moving && quick_step < self.moving_step {
            self.count_toward(quick_step);
        } else if is_moving {
            self.quick_medians = 0;
        }
    }

    /// The first at which a frame that takes `time` now should take at most `limit`.
    fn best_step(&self, time: Duration, limit: Duration) -> usize {
        let full_seconds = time.as_secs_f64() / cost(self.reduction());
        let is_quick_enough = |&step: &Reduction| full_seconds * cost(step) <= limit.as_secs_f64();
        STEPS.iter().position(is_quick_enough).unwrap_or(STEPS.len() - 1)
    }

    fn step_down_to(&mut self, step: usize) {
        if step > self.moving_step {
            self.moving_step = step;
            self.quick_medians = 0;
            if std::mem::take(&mut self.has_stepped_up) {
                self.patience = self.patience.saturating_mul(2);
            }
        }
    }

    fn count_toward(&mut self, better_step: usize) {
        self.quick_medians += 1;
        if self.quick_medians >= self.patience {
            self.moving_step = better_step;
            self.quick_medians = 0;
            self.has_stepped_up = true;
        }
    }

    fn restart_if_changed(&mut self, step_before: usize, now: Instant) {
        if self.step() != step_before {
            self.step_since = Some(now);
            self.frame_times.clear();
        }
    }
}

/// As a share of the full picture's time. Some work does not shrink with the picture, so a step down gains less
/// than this says, and a step up costs less.
fn cost(step: Reduction) -> f64 {
    let of_effects = if step.effects.bounce { 1.0 } else { COST_WITHOUT_RAYS };
    step.scale * step.scale * of_effects
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A governor with a made-up clock.
    struct Simulation {
        governor: Governor,
        now: Instant,
    }

    impl Simulation {
        fn new() -> Self {
            Self { governor: Governor::default(), now: Instant::now() }
        }

        /// Draws frames that take `milliseconds`, and returns the step of each.
        fn run(
            &mut self,
            frames: u32,
            moves: bool,
            milliseconds: impl Fn(u32, Reduction) -> f64,
        ) -> Vec<usize> {
            let draw = |frame| {
                self.governor.note_view(moves, self.now);
                let (started, step) = (self.now, self.governor.step());
                let time = Duration::from_secs_f64(milliseconds(frame, STEPS[step]) / 1000.0);
                self.now += time;
                self.governor.note_frame(started, time, self.now);
                step
            };
            (0..frames).map(draw).collect()
        }
    }

    /// A tenth of its time does not depend on the picture.
    fn device(full_milliseconds: f64) -> impl Fn(u32, Reduction) -> f64 {
        move |_, step| full_milliseconds * (0.1 + 0.9 * cost(step))
    }

    fn changes(steps: &[usize]) -> usize {
        steps.windows(2).filter(|pair| pair[0] != pair[1]).count()
    }

    #[test]
    fn a_quick_device_keeps_the_full_picture_through_single_slow_frames() {
        let steps = Simulation::new().run(500, true, |frame, _| if frame % 8 == 0 { 900.0 } else { 12.0 });
        assert!(steps.iter().all(|&step| step == 0));
    }

    #[test]
    fn every_steady_device_settles_on_one_step_that_is_quick_enough() {
        for full in (5..280).step_by(5).map(f64::from) {
            let steps = Simulation::new().run(1000, true, device(full));
            assert_eq!(changes(&steps[12..]), 0, "{full} ms");
            assert!(device(full)(0, STEPS[steps[999]]) <= SLOW_FRAME.as_secs_f64() * 1000.0, "{full} ms");
            assert_eq!(steps[999] == 0, full <= 40.0, "{full} ms");
        }
    }

    #[test]
    fn a_slow_device_has_the_full_picture_at_rest_and_a_lower_one_from_the_first_moving_frame() {
        let mut simulation = Simulation::new();
        assert_eq!(simulation.run(6, false, device(100.0)), [0; 6]);
        assert_eq!(simulation.run(5, true, device(100.0)), [2; 5]);
        let resting = simulation.run(30, false, device(100.0));
        assert_eq!((resting[0], resting[29], changes(&resting)), (2, 0, 1));
        assert_eq!(simulation.governor.rest_in(simulation.now), None);
        assert_eq!(simulation.run(1, true, device(100.0)), [2]);
    }

    #[test]
    fn a_view_that_has_become_cheap_gets_the_full_picture_back() {
        let mut simulation = Simulation::new();
        assert_eq!(simulation.run(20, true, device(5000.0))[19], STEPS.len() - 1);
        assert_eq!(simulation.run(80, true, device(8.0))[79], 0);
    }

    #[test]
    fn a_step_up_that_keeps_failing_is_tried_ever_less_often() {
        let costly_rays = |_, step: Reduction| if step.effects.bounce { 50.0 } else { 15.0 };
        let steps = Simulation::new().run(20_000, true, costly_rays);
        assert!(changes(&steps[10_000..]) <= 2, "{}", changes(&steps[10_000..]));
    }

    #[test]
    fn late_reports_of_the_full_picture_do_not_count_against_a_lower_one() {
        let mut simulation = Simulation::new();
        let at_rest = simulation.now;
        simulation.run(3, false, device(100.0));
        simulation.governor.note_view(true, simulation.now);
        for _ in 0..FRAMES_IN_MEDIAN {
            simulation.governor.note_frame(at_rest, Duration::from_millis(100), simulation.now);
        }
        assert_eq!(simulation.governor.step(), 2);
    }
}
