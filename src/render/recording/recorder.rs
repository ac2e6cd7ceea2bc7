//! Collects the steps of a frame, then records them.

use super::dispatch::{Bindings, Dispatch, Job};
use super::groups::{filter_workgroup_size, pixel_blocks};
use super::queues::{QueueUsage, QueuesInFrame};
use super::scratch::Scratch;
use super::uniforms::Uniforms;
use crate::gpu::{
    Arguments, BufferSlice, DescriptorSet, Encoder, Gpu, PassTimer, Pipeline, WORKGROUP_SIZE, Work,
};
use crate::{Result, glsl};
use bytemuck::Pod;
use rayon::prelude::*;
use std::ffi::CStr;
use std::sync::Arc;

type Transfer = Box<dyn FnOnce(&mut Encoder) -> Result<()>>;

enum Step {
    /// This one of the dispatches.
    Run(usize),
    Copy(Transfer),
    EndSubmission,
}

/// Neighbouring steps with one label.
struct Pass {
    label: &'static CStr,
    steps: Vec<Step>,
}

pub(crate) struct Recorder<'a, 'encoder> {
    /// What is recorded here comes before all steps.
    pub encoder: &'a mut Encoder<'encoder>,
    pub scratch: &'a mut Scratch,
    uniforms: &'a mut Uniforms,
    frame_bindings: Bindings,
    frame_constants: Vec<(&'static str, u32)>,
    dispatches: Vec<Job>,
    passes: Vec<Pass>,
    /// These copy to the host, after all passes.
    readbacks: Vec<Transfer>,
    queue_usages: Vec<Arc<QueueUsage>>,
    /// Only a test sets it, to leave out the barriers of that pass.
    unguarded_pass: Option<&'static CStr>,
}

impl<'a, 'encoder> Recorder<'a, 'encoder> {
    /// Every dispatch gets `frame_block`, `frame_bindings` and `frame_constants`.
    pub fn new(
        encoder: &'a mut Encoder<'encoder>,
        scratch: &'a mut Scratch,
        uniforms: &'a mut Uniforms,
        frame_block: &glsl::FrameBlock,
        frame_bindings: Bindings,
        frame_constants: Vec<(&'static str, u32)>,
    ) -> Result<Self> {
        scratch.begin_frame(frame_block.camera.size.element_product() as usize);
        uniforms.clear();
        Ok(Self {
            frame_bindings: frame_bindings.with("frame", uniforms.add(encoder.gpu(), frame_block)?),
            encoder,
            scratch,
            uniforms,
            frame_constants,
            dispatches: Vec::new(),
            passes: Vec::new(),
            readbacks: Vec::new(),
            queue_usages: Vec::new(),
            unguarded_pass: None,
        })
    }

    #[cfg(test)]
    pub fn leave_unguarded(&mut self, pass: Option<&'static CStr>) {
        self.unguarded_pass = pass;
    }

    /// Sends a uniform block along with the frame.
    pub fn uniform(&mut self, block: &impl Pod) -> Result<BufferSlice> {
        self.uniforms.add(self.encoder.gpu(), block)
    }

    /// Sends the layout of queues that only dispatches read, and returns all that those bind.
    pub fn bind_queues(&mut self, queues: &QueuesInFrame) -> Result<Bindings> {
        let vertices_per_entry = 0;
        let block = self.uniform(&queues.block(vertices_per_entry))?;
        Ok(queues.bindings(block))
    }

    /// Adds a step that runs a shader. It sees all that earlier steps wrote.
    pub fn run(&mut self, mut dispatch: Dispatch, work: Work) {
        dispatch.bindings = dispatch.bindings.and(&self.frame_bindings);
        self.add_step(dispatch.label, Step::Run(self.dispatches.len()));
        self.dispatches.push((dispatch, work));
    }

    /// Adds steps that do not depend on each other. If they `overlap`, they have no barriers between
    /// them and share the row `label`, since a timestamp would wait as a barrier does.
    pub fn run_side_by_side(&mut self, label: &'static CStr, overlap: bool, jobs: Vec<Job>) {
        let overlap = overlap && jobs.len() > 1;
        for (index, (dispatch, work)) in jobs.into_iter().enumerate() {
            let dispatch = if overlap { Dispatch { label, waits: index == 0, ..dispatch } } else { dispatch };
            self.run(dispatch, work);
        }
    }

    /// As [`run`](Self::run), for a shader that does a little with each pixel of each layer.
    pub fn run_filter(&mut self, dispatch: Dispatch, size: [u32; 2], layers: u32) {
        let threads = filter_workgroup_size(self.encoder.gpu());
        self.run(dispatch.specialize(WORKGROUP_SIZE, threads), pixel_blocks(threads, size, layers));
    }

    /// Adds a step of copy commands.
    pub fn copy(
        &mut self,
        label: &'static CStr,
        commands: impl FnOnce(&mut Encoder) -> Result<()> + 'static,
    ) {
        self.add_step(label, Step::Copy(Box::new(commands)));
    }

    /// Later steps go into another submission. It is for those whose length only the GPU knows.
    pub fn end_submission(&mut self) {
        if let Some(pass) = self.passes.last_mut() {
            pass.steps.push(Step::EndSubmission);
        }
    }

    fn add_step(&mut self, label: &'static CStr, step: Step) {
        match self.passes.last_mut() {
            Some(pass) if pass.label == label => pass.steps.push(step),
            _ => self.passes.push(Pass { label, steps: vec![step] }),
        }
    }

    /// Has the frame report how full some queues got, and be incomplete if they overflowed.
    pub fn watch(&mut self, usage: Arc<QueueUsage>) {
        self.queue_usages.push(usage.clone());
        self.readbacks.push(Box::new(move |encoder| usage.record_readback(encoder)));
    }

    /// Records all steps, and returns the queues that are watched.
    pub fn finish(
        mut self,
        shared_sets: &[Arc<DescriptorSet>],
        timer: &mut PassTimer,
    ) -> Result<Vec<Arc<QueueUsage>>> {
        let pipelines =
            pipelines_for(self.encoder.gpu(), shared_sets, &self.dispatches, &self.frame_constants)?;
        self.uniforms.upload(self.encoder)?;
        let readbacks = std::mem::take(&mut self.readbacks);
        self.copy(c"read counts", |encoder| readbacks.into_iter().try_for_each(|readback| readback(encoder)));

        let mut follows_dispatch = false;
        for Pass { label, steps } in self.passes {
            // The barrier stands between the timestamp and the work, or lavapipe may stamp it late.
            timer.mark(self.encoder, label.to_str().ok());
            self.encoder.labelled(label, |encoder| {
                steps.into_iter().try_for_each(|step| {
                    let job = if let Step::Run(index) = step { Some(&self.dispatches[index]) } else { None };
                    if self.unguarded_pass != Some(label) {
                        wait_for_earlier_steps(encoder, job, follows_dispatch);
                    }
                    follows_dispatch = job.is_some_and(is_dispatch);
                    match step {
                        Step::EndSubmission => encoder.end_submission(),
                        Step::Copy(commands) => commands(encoder),
                        Step::Run(index) => {
                            let (Dispatch { bindings, push_constants, .. }, work) = &self.dispatches[index];
                            let arguments = Arguments { shared_sets, resources: &bindings.0, push_constants };
                            encoder.run(&pipelines[index], &arguments, work)
                        }
                    }
                })
            })?;
        }
        timer.mark(self.encoder, None);
        Ok(self.queue_usages)
    }
}

fn is_dispatch((_, work): &Job) -> bool {
    !matches!(work, Work::Draw { .. })
}

/// Records the cheapest barrier that a step needs. `job` is `None` for a step that runs no shader.
fn wait_for_earlier_steps(encoder: &mut Encoder, job: Option<&Job>, follows_dispatch: bool) {
    match job {
        Some((dispatch, _)) if !dispatch.waits => {}
        Some(job) if follows_dispatch && is_dispatch(job) => encoder.barrier_between_dispatches(),
        _ => encoder.barrier(),
    }
}

/// The pipeline of each dispatch. If any is missing, all are built on all cores.
fn pipelines_for(
    gpu: &Gpu,
    shared_sets: &[Arc<DescriptorSet>],
    dispatches: &[Job],
    frame_constants: &[(&str, u32)],
) -> Result<Vec<Arc<Pipeline>>> {
    let constant = |dispatch: &Dispatch, name: &str| {
        let mut all = dispatch.constants.iter().rev().chain(frame_constants);
        all.find(|(given, _)| *given == name).map(|&(_, value)| value)
    };
    let built =
        dispatches.iter().map(|(dispatch, _)| dispatch.program.built(&|name| constant(dispatch, name)));
    if let Some(pipelines) = built.collect() {
        return Ok(pipelines);
    }
    let build =
        |(dispatch, _): &Job| dispatch.program.build(gpu, shared_sets, &|name| constant(dispatch, name));
    dispatches.par_iter().with_max_len(1).map(build).collect()
}
