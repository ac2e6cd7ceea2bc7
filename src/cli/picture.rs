//! A still, drawn for the format of its file.

use snowcity::output::{self, Metadata};
use snowcity::{Camera, Image, LinearImage, Renderer, Result};
use std::io::{self, Write};

#[derive(Clone, Copy)]
pub enum Format {
    Png,
    PngWithAlpha,
    Exr,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png | Self::PngWithAlpha => "png",
            Self::Exr => "exr",
        }
    }

    pub fn file_kind(self) -> output::FileKind {
        match self {
            Self::Png | Self::PngWithAlpha => output::PNG,
            Self::Exr => output::EXR,
        }
    }
}

pub struct Picture {
    pixels: Pixels,
    metadata: Metadata,
}

enum Pixels {
    Png(Image),
    PngWithAlpha(Image),
    Exr(LinearImage),
}

impl Picture {
    /// The picture from where `camera` is at `time`.
    pub fn draw(renderer: &mut Renderer, camera: &Camera, time: f64, format: Format) -> Result<Self> {
        let camera = renderer.scene().camera_at(camera, time);
        let pixels = match format {
            Format::Png => Pixels::Png(renderer.render(&camera, time)?),
            Format::PngWithAlpha => Pixels::PngWithAlpha(renderer.render(&camera, time)?),
            Format::Exr => Pixels::Exr(renderer.render_linear(&camera, time)?),
        };
        Ok(Self { pixels, metadata: Metadata::of(renderer.scene()) })
    }

    pub fn encode(&self, writer: &mut dyn Write) -> io::Result<()> {
        match &self.pixels {
            Pixels::Png(image) => output::encode_png_with(image, &self.metadata, writer),
            Pixels::PngWithAlpha(image) => output::encode_rgba_png_with(image, &self.metadata, writer),
            Pixels::Exr(image) => output::encode_exr_with(image, &self.metadata, writer),
        }
    }

    /// The memory that its pixels hold.
    pub fn bytes(&self) -> usize {
        match &self.pixels {
            Pixels::Png(image) | Pixels::PngWithAlpha(image) => image.len(),
            Pixels::Exr(image) => size_of_val(image.pixels.as_slice()),
        }
    }
}
