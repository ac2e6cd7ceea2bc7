//! PNG files, tuned for speed over size.

use super::file_kind::{FileKind, head};
use crate::Result;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageError, RgbaImage};
use std::io::{self, Write};
use std::path::Path;

/// A PNG image.
pub const PNG: FileKind = FileKind::new("a PNG image", |file| head(file).starts_with(SIGNATURE));

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// Encodes `image` as an RGB PNG if it is opaque all over, and otherwise as RGBA.
pub fn encode_png(image: &RgbaImage, writer: &mut dyn Write) -> io::Result<()> {
    let (pixels, _) = image.as_raw().as_chunks::<4>();
    if pixels.iter().any(|&[.., alpha]| alpha != u8::MAX) {
        return encode_rgba_png(image, writer);
    }
    let rgb: Vec<[u8; 3]> = pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    encode(rgb.as_flattened(), image.dimensions(), ExtendedColorType::Rgb8, writer)
}

/// Encodes `image` as an RGBA PNG even if it is opaque, so that the frames of a sequence are all alike.
pub fn encode_rgba_png(image: &RgbaImage, writer: &mut dyn Write) -> io::Result<()> {
    encode(image.as_raw(), image.dimensions(), ExtendedColorType::Rgba8, writer)
}

/// Writes `image` to `path` as [`encode_png`] does, atomically. It replaces no file of another kind.
pub fn write_png(path: &Path, image: &RgbaImage) -> Result<()> {
    PNG.write(path, |writer| encode_png(image, writer))
}

fn encode(
    bytes: &[u8],
    (width, height): (u32, u32),
    color: ExtendedColorType,
    writer: &mut dyn Write,
) -> io::Result<()> {
    let encoder = PngEncoder::new_with_quality(writer, CompressionType::Fast, FilterType::Adaptive);
    encoder.write_image(bytes, width, height, color).map_err(|error| match error {
        ImageError::IoError(error) => error,
        other => io::Error::other(other),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_png_has_alpha_only_if_the_picture_needs_it() {
        let through_png = |image: &RgbaImage| {
            let mut bytes = Vec::new();
            encode_png(image, &mut bytes).unwrap();
            image::load_from_memory(&bytes).unwrap()
        };
        let mut image = RgbaImage::from_fn(3, 2, |x, y| [x as u8, y as u8, 200, 255].into());
        let opaque = image::RgbImage::from_fn(3, 2, |x, y| [x as u8, y as u8, 200].into());
        assert_eq!(through_png(&image).as_rgb8(), Some(&opaque));
        image[(2, 1)][3] = 254;
        assert_eq!(through_png(&image).as_rgba8(), Some(&image));
    }
}
