//! Stills: pictures that depend only on the scene, the camera and the time.

use super::frame_info::{Output, Sample};
use super::passes::shade::Geometry;
use super::submitter::Submitter;
use super::view::{FrameRequest, View};
use super::world::World;
use crate::scene::Image;
use crate::{Camera, Error, LinearImage, LinearPixel, Result};
use glam::UVec2;
use half::f16;

/// Larger pictures are drawn in tiles. The blended layers of one fit lavapipe's 128 MiB storage buffers.
const MAX_SIDE: u32 = 4096;
const MAX_PIXELS: u32 = TILE_SIDE * TILE_SIDE;
const TILE_SIDE: u32 = 2048;
/// Tiles overlap by as far as ambient occlusion and bloom reach.
const OVERLAP: u32 = 256;
/// A square of this side takes 2.5 GiB.
const MAX_LINEAR_SIDE: u32 = 8192;

/// One still of one view.
pub(super) struct Still<'a> {
    pub submitter: &'a mut Submitter,
    pub world: &'a mut World,
    pub view: &'a mut View,
    pub camera: &'a Camera,
    pub time: f64,
}

/// A part of the picture.
#[derive(Clone, Copy)]
struct Tile {
    origin: UVec2,
    size: UVec2,
}

impl Still<'_> {
    pub fn srgb(mut self) -> Result<Image> {
        let [width, height] = self.view.options().size;
        let pixels = self.assemble(|still, tile| {
            still.draw_samples(tile, Output::Srgb)?;
            still.submitter.read::<[u8; 4]>(still.view.picture()?)
        })?;
        Ok(Image::from_raw(width, height, pixels.into_flattened()).unwrap_or_default())
    }

    pub fn linear(mut self) -> Result<LinearImage> {
        let size = self.view.options().size;
        if UVec2::from(size).element_product() > MAX_LINEAR_SIDE.pow(2) {
            return Err(Error::Input(format!(
                "a linear picture can have at most as many pixels as {MAX_LINEAR_SIDE}x{MAX_LINEAR_SIDE}"
            )));
        }
        Ok(LinearImage { size, pixels: self.assemble(Self::linear_tile)? })
    }

    fn linear_tile(&mut self, tile: Tile) -> Result<Vec<LinearPixel>> {
        let geometry = self.draw_samples(tile, Output::LinearWithGeometry)?;
        read_linear(self.submitter, self.view, geometry)
    }

    /// The whole picture, row by row, from the pixels that `draw` gives for each tile.
    fn assemble<P: Copy + Default>(
        &mut self,
        mut draw: impl FnMut(&mut Self, Tile) -> Result<Vec<P>>,
    ) -> Result<Vec<P>> {
        const KEPT_SIDE: u32 = TILE_SIDE - 2 * OVERLAP;
        let size = UVec2::from(self.view.options().size);
        if size.max_element() <= MAX_SIDE && size.element_product() <= MAX_PIXELS {
            return draw(self, Tile { origin: UVec2::ZERO, size });
        }
        let mut picture = vec![P::default(); size.element_product() as usize];
        let drawn_size = size.min(UVec2::splat(TILE_SIDE));
        for y in (0..size.y).step_by(KEPT_SIDE as usize) {
            for x in (0..size.x).step_by(KEPT_SIDE as usize) {
                let origin = UVec2::new(x, y);
                let kept = Tile { origin, size: (size - origin).min(UVec2::splat(KEPT_SIDE)) };
                let drawn = Tile {
                    origin: origin.saturating_sub(UVec2::splat(OVERLAP)).min(size - drawn_size),
                    size: drawn_size,
                };
                paste(&draw(self, drawn)?, drawn, kept, &mut picture, size.x);
            }
        }
        Ok(picture)
    }

    /// Draws them all, from the start again whenever one overflows a queue.
    fn draw_samples(&mut self, tile: Tile, output: Output) -> Result<Option<Geometry>> {
        let options = self.view.options();
        let count = if options.is_full() { options.samples } else { 1 };
        self.submitter.finish()?;
        let mut geometry = None;
        let mut index = 0;
        while index < count {
            let incomplete_before = self.view.reports.incomplete_frames();
            let request = FrameRequest {
                camera: self.camera.into(),
                time: self.time,
                origin: tile.origin,
                size: tile.size,
                sample: Sample::OfStill { index, count },
                output,
                chunk: None,
            };
            if index == 0 {
                self.world.forget_lookouts();
                self.submitter.wait_for_detail(self.world, self.view, &request)?;
            }
            geometry = self.submitter.draw(self.world, self.view, &request)?.geometry.or(geometry);
            index += 1;
            // An overflow mostly shows at once, so the first sample is checked before the others are drawn.
            if index == 1 || index == count {
                self.submitter.finish()?;
            }
            if self.view.reports.incomplete_frames() > incomplete_before {
                self.submitter.finish()?;
                index = 0;
            }
        }
        Ok(geometry)
    }
}

/// The pixels of a view's last frame, which left this `geometry`.
pub(super) fn read_linear(
    submitter: &mut Submitter,
    view: &View,
    geometry: Option<Geometry>,
) -> Result<Vec<LinearPixel>> {
    let geometry = geometry.ok_or_else(|| Error::Device("the frame has no depth or normals".into()))?;
    let colors = submitter.read::<[f16; 4]>(view.picture()?)?;
    let normals = submitter.read::<[f32; 4]>(&geometry.normal_and_distance)?;
    let snows = submitter.read::<[f32; 4]>(&geometry.snow_cover_and_depth)?;
    let mut pixels = Vec::with_capacity(colors.len());
    for ((color, [x, y, z, distance]), [snow_cover, snow_depth, ..]) in
        colors.into_iter().zip(normals).zip(snows)
    {
        pixels.push(LinearPixel {
            color: color.map(f32::from),
            normal: [x, y, z],
            z: distance,
            snow_cover,
            snow_depth,
        });
    }
    Ok(pixels)
}

/// Copies the part `kept` from the pixels of `drawn` into a picture that is `width` wide.
fn paste<P: Copy>(pixels: &[P], drawn: Tile, kept: Tile, picture: &mut [P], width: u32) {
    let inset = kept.origin - drawn.origin;
    let length = kept.size.x as usize;
    for row in 0..kept.size.y {
        let from = ((inset.y + row) * drawn.size.x + inset.x) as usize;
        let to = ((kept.origin.y + row) * width + kept.origin.x) as usize;
        picture[to..to + length].copy_from_slice(&pixels[from..from + length]);
    }
}
