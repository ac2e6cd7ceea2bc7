//! The timeline's time.

use std::time::Instant;

/// A keyframe that is added in the window lies on a hundredth of a second.
const KEYFRAME_STEPS_PER_SECOND: f64 = 100.0;

pub(super) struct Clock {
    /// In seconds.
    pub time: f64,
    pub is_playing: bool,
    pub loops: bool,
    last_tick: Instant,
}

impl Clock {
    /// From 0 it plays; at any other time it is paused.
    pub fn new(time: f64) -> Self {
        Self { time, is_playing: time == 0.0, loops: false, last_tick: Instant::now() }
    }

    /// Adds the time since the last tick. A loop is `duration` seconds long.
    pub fn tick(&mut self, duration: f64) {
        if self.is_playing {
            self.time += self.last_tick.elapsed().as_secs_f64();
            if self.loops && duration > 0.0 {
                self.time %= duration;
            }
        }
        self.last_tick = Instant::now();
    }

    pub fn jump_to(&mut self, time: f64) {
        self.time = time;
        self.last_tick = Instant::now();
    }

    pub fn pause_at(&mut self, time: f64) {
        self.time = time;
        self.is_playing = false;
    }

    /// Pauses at the nearest time that suits a keyframe.
    pub fn pause_for_keyframe(&mut self) {
        let steps = (self.time.max(0.0) * KEYFRAME_STEPS_PER_SECOND).round();
        self.pause_at(steps / KEYFRAME_STEPS_PER_SECOND);
    }

    pub fn play_or_pause(&mut self) {
        self.is_playing = !self.is_playing;
        self.last_tick = Instant::now();
    }
}
