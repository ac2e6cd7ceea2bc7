//! A still, drawn for the format of its file.

use snowcity::{Camera, Image, LinearImage, Renderer, Result, output};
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

pub enum Picture {
    Png(Image),
    PngWithAlpha(Image),
    Exr(LinearImage),
}

impl Picture {
    /// The picture from where `camera` is at `time`.
    pub fn draw(renderer: &mut Renderer, camera: &Camera, time: f64, format: Format) -> Result<Self> {
        let camera = renderer.scene().camera_at(camera, time);
        match format {
            Format::Png => renderer.render(&camera, time).map(Self::Png),
            Format::PngWithAlpha => renderer.render(&camera, time).map(Self::PngWithAlpha),
            Format::Exr => renderer.render_linear(&camera, time).map(Self::Exr),
        }
    }

    pub fn encode(&self, writer: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Png(image) => output::encode_png(image, writer),
            Self::PngWithAlpha(image) => output::encode_rgba_png(image, writer),
            Self::Exr(image) => output::encode_exr(image, writer),
        }
    }

    /// The memory that its pixels hold.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Png(image) | Self::PngWithAlpha(image) => image.len(),
            Self::Exr(image) => size_of_val(image.pixels.as_slice()),
        }
    }
}
