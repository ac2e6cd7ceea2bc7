//! Images and buffers that a pass keeps for as long as their size suits it.
//!
//! Frames in flight hold on to one that is replaced, so nothing has to wait.

use crate::Result;
use crate::gpu::{Buffer, Encoder, Gpu, Image, ImageDescription};
use bytemuck::Pod;
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct CachedImage(Option<Arc<Image>>);

impl CachedImage {
    /// Whether [`get`](Self::get) would return the image that earlier frames drew.
    pub fn fits(&self, description: ImageDescription) -> bool {
        self.0.as_ref().is_some_and(|image| *image.description() == description)
    }

    /// The contents of a new image are undefined.
    pub fn get(
        &mut self,
        encoder: &mut Encoder,
        name: &str,
        description: ImageDescription,
    ) -> Result<Arc<Image>> {
        // The old one goes first, so that its memory can serve the new.
        let image = match self.0.take().filter(|image| *image.description() == description) {
            Some(image) => image,
            None => encoder.create_image(name, description)?,
        };
        Ok(self.0.insert(image).clone())
    }

    pub fn release(&mut self) {
        self.0 = None;
    }
}

#[derive(Default)]
pub(crate) struct CachedBuffer<T>(Option<Buffer<T>>);

impl<T: Pod> CachedBuffer<T> {
    /// The contents of a new buffer are undefined.
    pub fn get(&mut self, gpu: &Gpu, name: &str, len: usize) -> Result<Buffer<T>> {
        let buffer = match self.0.take().filter(|buffer| buffer.len() == len) {
            Some(buffer) => buffer,
            None => Buffer::new(gpu, name, len)?,
        };
        Ok(self.0.insert(buffer).clone())
    }
}
