//! A frame's steps, in waves. One barrier stands before each wave, and none within it.

use crate::Result;
use crate::gpu::Encoder;
use std::ffi::CStr;

pub(super) type Transfer = Box<dyn FnOnce(&mut Encoder) -> Result<()>>;

pub(super) enum Step {
    /// This one of the recorder's dispatches.
    Run(usize),
    Copy(Transfer),
    EndSubmission,
}

/// Steps that do not depend on each other.
pub(super) struct Wave {
    /// Its row of `bench`. Its steps cannot have one each, since a timestamp waits as a barrier does.
    pub label: &'static CStr,
    pub steps: Vec<Step>,
}

/// Waves that each depend on those before.
#[derive(Default)]
#[must_use = "a lane does nothing until a recorder is given it"]
pub(crate) struct Lane(pub(super) Vec<Wave>);

impl Lane {
    /// Each wave takes one of `other` along, under its own label. Any that are left over follow.
    pub(super) fn beside(mut self, other: Self) -> Self {
        let mut others = other.0.into_iter();
        for (wave, taken) in self.0.iter_mut().zip(&mut others) {
            wave.steps.splice(..0, taken.steps);
        }
        self.0.extend(others);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lane(label: &'static CStr, dispatches: &[usize]) -> Lane {
        Lane(dispatches.iter().map(|&index| Wave { label, steps: vec![Step::Run(index)] }).collect())
    }

    fn outline(lane: Lane) -> Vec<(&'static CStr, Vec<usize>)> {
        let index = |step| if let Step::Run(index) = step { index } else { usize::MAX };
        lane.0.into_iter().map(|wave| (wave.label, wave.steps.into_iter().map(index).collect())).collect()
    }

    #[test]
    fn lanes_side_by_side_keep_all_their_steps_in_order() {
        let short_main = lane(c"main", &[0]).beside(lane(c"other", &[1, 2]));
        assert_eq!(outline(short_main), [(c"main", vec![1, 0]), (c"other", vec![2])]);
        let long_main = lane(c"main", &[0, 1]).beside(lane(c"other", &[2]));
        assert_eq!(outline(long_main), [(c"main", vec![2, 0]), (c"main", vec![1])]);
    }
}
