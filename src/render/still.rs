//! Stills: pictures that depend only on the scene, the camera and the time.

use super::Renderer;
use super::shot::{Sample, Shot};
use crate::scene::Image;
use crate::{Camera, Result};
use glam::UVec2;
use image::GenericImage;

/// Larger pictures are drawn in tiles. The three layers of one fit lavapipe's 128 MiB storage buffers.
const MOST_SIDE: u32 = 4096;
const MOST_PIXELS: u32 = 2304 * 2304;
const TILE_SIDE: u32 = 1792;
/// Tiles overlap by as far as ambient occlusion reaches.
const OVERLAP: u32 = 256;

impl Renderer {
    /// Draws a finished picture at `time` seconds. It keeps no history, so any frame of a sequence
    /// comes out the same on its own.
    pub fn render(&mut self, camera: &Camera, time: f64) -> Result<Image> {
        let size = UVec2::from(self.options.size);
        let shot = |origin, tile| Shot {
            camera: camera.clone(),
            time,
            origin,
            size: tile,
            sample: Sample::OfStill(0),
        };
        if size.max_element() <= MOST_SIDE && size.element_product() <= MOST_PIXELS {
            return self.render_tile(shot(UVec2::ZERO, size));
        }
        let (mut image, padded) =
            (Image::new(size.x, size.y), size.min(UVec2::splat(TILE_SIDE + 2 * OVERLAP)));
        for y in (0..size.y).step_by(TILE_SIDE as usize) {
            for x in (0..size.x).step_by(TILE_SIDE as usize) {
                let corner = UVec2::new(x, y);
                let origin = corner.saturating_sub(UVec2::splat(OVERLAP)).min(size - padded);
                let (tile, inset, kept) = (
                    self.render_tile(shot(origin, padded))?,
                    corner - origin,
                    (size - corner).min(UVec2::splat(TILE_SIDE)),
                );
                let kept = image::imageops::crop_imm(&tile, inset.x, inset.y, kept.x, kept.y);
                image.copy_from(&*kept, x, y).map_err(|error| crate::Error::Output(error.to_string()))?;
            }
        }
        Ok(image)
    }

    fn render_tile(&mut self, shot: Shot) -> Result<Image> {
        let samples = if self.options.is_full() { self.options.samples } else { 1 };
        self.finish()?;
        let mut next = 0;
        while next < samples {
            self.submit(&Shot { sample: Sample::OfStill(next), ..shot.clone() })?;
            next += 1;
            // An overflow mostly shows at once, so the first sample is checked before the others are drawn.
            if next == 1 || next == samples {
                self.finish()?;
            }
            if self.frames.overflow.is_some() {
                next = 0;
            }
        }
        self.read_image()
    }
}
