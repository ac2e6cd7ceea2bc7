//! What all pieces would take at full detail, and what they may.

use super::plan::FILLED_SHARE;
use super::room::Room;

#[derive(Default)]
pub(super) struct Budget {
    /// Of the pieces that have arrived.
    pub present: Room,
    /// What they are likely to take once all have.
    pub expected: Room,
    pub allowed: Room,
    /// Whether they have ever wanted more than that.
    pub has_been_exceeded: bool,
}

impl Budget {
    pub fn wanted(&self) -> Room {
        self.present.max(self.expected)
    }

    pub fn all_fit(&self) -> bool {
        self.allowed.holds(self.wanted())
    }

    /// Divides `bytes` between the two tables as the meshes would fill them, within what shaders can read.
    pub fn allow(&mut self, bytes: u64, readable: Room) {
        let share = bytes as f64 / self.wanted().bytes().max(1) as f64;
        self.allowed = self.wanted().times(share).min(readable);
        self.has_been_exceeded |= !self.all_fit();
    }

    /// What a streamer may plan with. Once all fit, that must be enough for it to choose every finest detail.
    pub fn for_plans(&self) -> Room {
        const AMPLE: f64 = 2.0 / FILLED_SHARE;
        if self.all_fit() { self.present.times(AMPLE) } else { self.allowed }
    }
}
