//! A caller's question about the snow at some points, and its answers as they come in.

use super::recording::QueueUsage;
use crate::glsl::SnowAnswer;
use crate::gpu::Readback;
use crate::locks::lock;
use glam::DVec3;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::Poll;

/// The snow on one surface, straight under a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SnowSample {
    /// The absolute y of the snow's top, or of the surface itself where that is bare.
    pub height: f64,
    /// Vertical metres of snow.
    pub depth: f32,
}

/// The answers to [`View::query_snow`](crate::View::query_snow). Dropping it withdraws the question.
pub struct PendingSnow(pub(super) SharedQuery);

impl PendingSnow {
    /// One answer for each point, once all are in. `None` is a point with no surface under it. It never waits.
    pub fn poll(&self) -> Poll<Vec<Option<SnowSample>>> {
        let state = self.0.collected();
        if state.is_answered() { Poll::Ready(state.samples.clone()) } else { Poll::Pending }
    }
}

/// What a frame does with a point that waits.
pub(super) enum Uptake {
    Taken,
    /// The frame has no room for it.
    Deferred,
    /// It is not over the world, so it has no answer.
    Outside,
}

/// The points that one frame has taken.
pub(super) struct Part {
    /// Indices into the query's points.
    pub points: Vec<usize>,
    pub answers: Arc<Readback>,
    pub first_answer: usize,
    pub origin_y: f64,
    /// Only natural snow has a depth.
    pub has_snow: bool,
    /// If any of these overflowed, the tiles that answered may have had holes.
    pub usages: Vec<Arc<QueueUsage>>,
}

impl Part {
    fn sample(&self, answer: &SnowAnswer) -> Option<SnowSample> {
        let depth = if self.has_snow { answer.depth } else { 0.0 };
        let height = self.origin_y + f64::from(answer.height - (answer.depth - depth));
        (answer.is_found != 0).then_some(SnowSample { height, depth })
    }
}

struct State {
    points: Vec<DVec3>,
    samples: Vec<Option<SnowSample>>,
    /// The points that no frame has taken.
    waiting: Vec<usize>,
    /// Those that a frame has taken, until it has recorded their part. It may fail before that.
    taken: Vec<usize>,
    in_flight: Vec<Part>,
}

impl State {
    fn is_answered(&self) -> bool {
        self.waiting.is_empty() && self.taken.is_empty() && self.in_flight.is_empty()
    }

    /// False while its frame has not finished.
    fn collect(&mut self, part: &Part) -> bool {
        let copy = |answers: &[SnowAnswer]| {
            for (&point, answer) in part.points.iter().zip(&answers[part.first_answer..]) {
                self.samples[point] = part.sample(answer);
            }
        };
        let has_finished = part.usages.iter().all(|usage| usage.has_finished());
        let is_answered = has_finished && part.answers.read(copy).is_some();
        if has_finished && (!is_answered || part.usages.iter().any(|usage| usage.has_overflowed())) {
            self.waiting.extend(&part.points);
        }
        has_finished
    }
}

#[derive(Clone)]
pub(super) struct SharedQuery(Arc<Mutex<State>>);

impl SharedQuery {
    pub fn new(points: Vec<DVec3>) -> Self {
        let samples = vec![None; points.len()];
        let waiting = (0..points.len()).collect();
        Self(Arc::new(Mutex::new(State {
            points,
            samples,
            waiting,
            taken: Vec::new(),
            in_flight: Vec::new(),
        })))
    }

    /// The state, with the answers of all frames that have finished.
    fn collected(&self) -> MutexGuard<'_, State> {
        let mut state = lock(&self.0);
        let mut parts = std::mem::take(&mut state.in_flight);
        parts.retain(|part| !state.collect(part));
        state.in_flight = parts;
        state
    }

    /// Up to `count` of its points, from all over its list.
    pub fn some_points(&self, count: usize) -> Vec<DVec3> {
        let points = &self.collected().points;
        points.iter().copied().step_by(points.len().div_ceil(count).max(1)).collect()
    }

    /// Whether a caller still waits for it.
    pub fn is_open(&self) -> bool {
        Arc::strong_count(&self.0) > 1 && !self.collected().is_answered()
    }

    /// Offers each waiting point to `take`, and returns the indices of those that are taken.
    pub fn take_points(&self, mut take: impl FnMut(DVec3) -> Uptake) -> Vec<usize> {
        let mut state = self.collected();
        let offered = [std::mem::take(&mut state.taken), std::mem::take(&mut state.waiting)].concat();
        for index in offered {
            match take(state.points[index]) {
                Uptake::Taken => state.taken.push(index),
                Uptake::Deferred => state.waiting.push(index),
                Uptake::Outside => {}
            }
        }
        state.taken.clone()
    }

    pub fn add_part(&self, part: Part) {
        let mut state = self.collected();
        state.taken.clear();
        state.in_flight.push(part);
    }
}
