//! A frame as a list of dispatches. Having it as data lets their pipelines be built all at once.

use super::queues::Queues;
use super::uniforms::shader_struct;
use super::variant::Variant;
use crate::gpu::{Commands, Pipeline};
use std::ffi::CStr;
use std::sync::Arc;

/// How much a dispatch does.
#[derive(Clone, Copy)]
pub(super) enum Work {
    Groups([u32; 3]),
    /// As many workgroups as this queue of the round asks for.
    Queue(usize),
    /// An instanced draw of this queue of the round, over an area of this size.
    Draw(usize, [u32; 2]),
}

shader_struct! {
    /// The push constants: `Round` in `queues.glsl`.
    #[derive(Default)]
    struct Round {
        number: u32,
        views: u32,
        phase: u32,
        batch: u32,
    }
}

struct Step {
    pass: &'static CStr,
    variant: Variant,
    round: Round,
    work: Work,
}

#[derive(Default)]
pub(super) struct Plan {
    steps: Vec<Step>,
    /// The rounds so far. Each has its own heads for all queues, so none is reset within a frame.
    pub rounds: u32,
    /// The numbers of those that draw the camera's view, with their phases.
    pub camera_rounds: Vec<Round>,
    /// The numbers of those whose queues are for users' shaders.
    pub shading_rounds: Vec<u32>,
}

impl Plan {
    /// Adds a dispatch. Consecutive ones with the same `pass` are timed together.
    pub fn add(&mut self, pass: &'static CStr, variant: Variant, round: Round, work: Work) {
        self.steps.push(Step { pass, variant, round, work });
    }

    pub fn variants(&self) -> impl Iterator<Item = Variant> + Clone {
        self.steps.iter().map(|step| step.variant)
    }

    /// `pipelines` are those of [`variants`](Self::variants).
    pub fn record(&self, commands: &mut Commands, pipelines: &[Arc<Pipeline>], queues: &Queues) {
        let mut current = None;
        for (step, pipeline) in self.steps.iter().zip(pipelines) {
            if current.replace(step.pass) == Some(step.pass) {
                commands.barrier();
            } else {
                commands.pass(step.pass);
            }
            commands.push(&step.round);
            match step.work {
                Work::Groups(groups) => commands.dispatch(pipeline, groups),
                Work::Queue(queue) => commands.dispatch_indirect(
                    pipeline,
                    &queues.heads,
                    Queues::dispatch_offset(step.round, queue),
                ),
                Work::Draw(queue, size) => commands.draw_indirect(
                    pipeline,
                    size,
                    &queues.heads,
                    Queues::draw_offset(step.round, queue),
                ),
            }
        }
    }
}
