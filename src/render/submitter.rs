//! Submits views' frames in command buffers of our own, and reads images back.

use super::frame::{FrameOutput, Passes};
use super::view::{FrameRequest, View};
use super::world::World;
use crate::gpu::{CommandBuffer, Gpu, Image, Readback};
use crate::{Error, Result};
use bytemuck::Pod;
use std::sync::Arc;

/// The CPU records one frame while the GPU draws the last.
const FRAMES_IN_FLIGHT: usize = 2;

pub(super) struct Submitter {
    /// The one that was submitted longest ago is first.
    commands: Vec<CommandBuffer>,
    /// Kept for the next image of the same size.
    readback: Option<Arc<Readback>>,
}

impl Submitter {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let commands = (0..FRAMES_IN_FLIGHT).map(|_| CommandBuffer::new(gpu)).collect::<Result<_>>()?;
        Ok(Self { commands, readback: None })
    }

    /// It waits only if all command buffers are in flight, the size has changed, or memory has run out.
    pub fn draw(
        &mut self,
        world: &mut World,
        view: &mut View,
        request: &FrameRequest,
    ) -> Result<FrameOutput> {
        if view.may_replace_images(request) {
            // Frames in flight would hold on to the old images while the new ones are made.
            self.finish()?;
        }
        let mut output = self.submit(world, view, request);
        if lacks_memory(&output) {
            // Frames in flight hold on to the images and buffers that this one replaces.
            self.finish()?;
            output = self.submit(world, view, request);
        }
        if lacks_memory(&output) {
            // The view may hold what other options needed, or what a smaller world left to it.
            self.finish()?;
            self.readback = None;
            view.passes = Passes::default();
            output = self.submit(world, view, request);
        }
        output
    }

    fn submit(&mut self, world: &mut World, view: &mut View, request: &FrameRequest) -> Result<FrameOutput> {
        let output = self.commands[0].submit(|encoder| view.record_frame(encoder, world, request));
        self.commands.rotate_left(1);
        output.inspect(|_| view.reports.note_submission())
    }

    /// In a world that streams, waits for all the detail that such a frame needs.
    pub fn wait_for_detail(&mut self, world: &mut World, view: &View, request: &FrameRequest) -> Result<()> {
        if !world.streams() {
            return Ok(());
        }
        world.look_from(view.lookouts(world, request)?);
        world.wait_for_detail(view.extras(world.scene(), request.makes_picture()), &mut self.commands[0])
    }

    pub fn finish(&mut self) -> Result<()> {
        self.commands.iter_mut().try_for_each(CommandBuffer::wait)
    }

    pub fn finish_all_but_last(&mut self) -> Result<()> {
        self.commands[..FRAMES_IN_FLIGHT - 1].iter_mut().try_for_each(CommandBuffer::wait)
    }

    /// Notes which frames have finished already.
    pub fn poll(&mut self) {
        self.commands.iter_mut().for_each(CommandBuffer::poll);
    }

    /// As [`settle`](Self::settle), but the frame is drawn again if it may have lacked detail.
    pub fn complete(&mut self, world: &mut World, view: &mut View) -> Result<()> {
        let (request, _) = view.last_drawn()?.clone();
        if world.streams() {
            self.wait_for_detail(world, view, &request)?;
            self.draw(world, view, &request)?;
        }
        self.settle(world, view)
    }

    /// Waits for the view's last frame, and draws it again for as long as it overflows a queue.
    pub fn settle(&mut self, world: &mut World, view: &mut View) -> Result<()> {
        self.finish()?;
        while view.reports.has_overflowed() {
            let (request, _) = view.last_drawn()?.clone();
            self.draw(world, view, &request)?;
            self.finish()?;
        }
        Ok(())
    }

    /// Waits for all work, and returns the image's bytes as values of `T`.
    pub fn read<T: Pod>(&mut self, image: &Arc<Image>) -> Result<Vec<T>> {
        let readback = self.commands[0].submit(|encoder| {
            let bytes = image.description().layer_bytes()?;
            let spare = self.readback.take().filter(|readback| readback.bytes() == bytes);
            let readback =
                spare.map_or_else(|| Readback::new(encoder.gpu(), "picture read back", bytes), Ok)?;
            encoder.read_image(image, &readback)?;
            Ok(readback)
        });
        self.commands.rotate_left(1);
        self.finish()?;
        let values = self.readback.insert(readback?).read(<[T]>::to_vec);
        values.ok_or_else(|| Error::Device("the picture could not be read back".into()))
    }
}

fn lacks_memory<T>(result: &Result<T>) -> bool {
    matches!(result, Err(Error::MemoryLimit(_) | Error::OutOfMemory))
}
