//! Collects the steps of a frame, then records them.

use super::dispatch::{Bindings, Dispatch, Job};
use super::groups::{filter_workgroup_size, pixel_blocks};
use super::lane::{Lane, Step, Transfer, Wave};
use super::queues::QueueUsage;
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

pub(crate) struct Recorder<'a, 'encoder> {
    /// What is recorded here comes before all steps.
    pub encoder: &'a mut Encoder<'encoder>,
    pub scratch: &'a mut Scratch,
    uniforms: &'a mut Uniforms,
    frame_bindings: Bindings,
    frame_constants: Vec<(&'static str, u32)>,
    dispatches: Vec<Job>,
    lane: Lane,
    /// These copy to the host, after all passes.
    readbacks: Vec<Transfer>,
    queue_usages: Vec<Arc<QueueUsage>>,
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
            lane: Lane::default(),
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

    /// Adds a step that runs a shader. It sees all that earlier steps wrote.
    pub fn run(&mut self, dispatch: Dispatch, work: Work) {
        let label = dispatch.label;
        let step = self.step_of((dispatch, work));
        self.add_wave(label, vec![step]);
    }

    /// Adds steps that do not depend on each other. If they `overlap`, they are one wave with this `label`.
    pub fn run_side_by_side(&mut self, label: &'static CStr, overlap: bool, jobs: Vec<Job>) {
        if overlap && jobs.len() > 1 {
            let steps = jobs.into_iter().map(|job| self.step_of(job)).collect();
            self.add_wave(label, steps);
        } else {
            jobs.into_iter().for_each(|(dispatch, work)| self.run(dispatch, work));
        }
    }

    /// Holds back the steps that `record` adds, for [`beside`](Self::beside). Unless they are to `overlap`, they
    /// stay where they are, and the lane is empty.
    pub fn set_aside(&mut self, overlap: bool, record: impl FnOnce(&mut Self) -> Result<()>) -> Result<Lane> {
        if !overlap {
            return record(self).map(|()| Lane::default());
        }
        let earlier = std::mem::take(&mut self.lane);
        let recorded = record(self);
        let added = std::mem::replace(&mut self.lane, earlier);
        recorded.map(|()| added)
    }

    /// Adds the steps of `record`, and runs `other` beside them. Neither may touch what the other writes.
    pub fn beside(&mut self, other: Lane, record: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let own = self.set_aside(true, record)?;
        self.lane.0.extend(own.beside(other).0);
        Ok(())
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
        self.add_wave(label, vec![Step::Copy(Box::new(commands))]);
    }

    /// Later steps go into another submission. It is for those whose length only the GPU knows.
    pub fn end_submission(&mut self) {
        if let Some(wave) = self.lane.0.last_mut() {
            wave.steps.push(Step::EndSubmission);
        }
    }

    fn step_of(&mut self, (mut dispatch, work): Job) -> Step {
        dispatch.bindings = dispatch.bindings.and(&self.frame_bindings);
        self.dispatches.push((dispatch, work));
        Step::Run(self.dispatches.len() - 1)
    }

    fn add_wave(&mut self, label: &'static CStr, steps: Vec<Step>) {
        self.lane.0.push(Wave { label, steps });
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

        let mut last_label = None;
        let mut follows_compute = false;
        for Wave { label, steps } in std::mem::take(&mut self.lane).0 {
            // The barrier stands between the timestamp and the work, or lavapipe may stamp it late.
            if last_label.replace(label) != Some(label) {
                timer.mark(self.encoder, label.to_str().ok());
            }
            let is_compute = steps.iter().all(|step| self.is_compute(step));
            match std::mem::replace(&mut follows_compute, is_compute) && is_compute {
                _ if self.unguarded_pass == Some(label) => {}
                true => self.encoder.barrier_between_dispatches(),
                false => self.encoder.barrier(),
            }
            self.encoder.labelled(label, |encoder| {
                steps.into_iter().try_for_each(|step| match step {
                    Step::EndSubmission => encoder.end_submission(),
                    Step::Copy(commands) => commands(encoder),
                    Step::Run(index) => {
                        let (Dispatch { bindings, push_constants, .. }, work) = &self.dispatches[index];
                        let arguments = Arguments { shared_sets, resources: &bindings.0, push_constants };
                        encoder.run(&pipelines[index], &arguments, work)
                    }
                })
            })?;
        }
        timer.mark(self.encoder, None);
        Ok(self.queue_usages)
    }

    fn is_compute(&self, step: &Step) -> bool {
        matches!(step, Step::Run(index) if !matches!(self.dispatches[*index].1, Work::Draw { .. }))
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
