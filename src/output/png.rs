//! PNG files, tuned for speed over size.

use super::file_kind::{FileKind, head};
use super::metadata::Metadata;
use crate::Result;
use image::RgbaImage;
use png::{ColorType, Compression, Encoder, EncodingError, Filter};
use std::io::{self, Write};
use std::path::Path;

/// A PNG image.
pub const PNG: FileKind = FileKind::new("a PNG image", |file| head(file).starts_with(SIGNATURE));

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const COPYRIGHT_KEYWORD: &str = "Copyright";

/// Encodes `image` as an RGB PNG if it is opaque all over, and otherwise as RGBA.
pub fn encode_png(image: &RgbaImage, writer: &mut dyn Write) -> io::Result<()> {
    encode_png_with(image, &Metadata::default(), writer)
}

/// As [`encode_png`], with the copyright in a text chunk.
pub fn encode_png_with(image: &RgbaImage, metadata: &Metadata, writer: &mut dyn Write) -> io::Result<()> {
    let (pixels, _) = image.as_raw().as_chunks::<4>();
    if pixels.iter().any(|&[.., alpha]| alpha != u8::MAX) {
        return encode_rgba_png_with(image, metadata, writer);
    }
    let rgb: Vec<[u8; 3]> = pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    encode(rgb.as_flattened(), image.dimensions(), ColorType::Rgb, metadata, writer).map_err(io_error)
}

/// Encodes `image` as an RGBA PNG even if it is opaque, so that the frames of a sequence are all alike.
pub fn encode_rgba_png(image: &RgbaImage, writer: &mut dyn Write) -> io::Result<()> {
    encode_rgba_png_with(image, &Metadata::default(), writer)
}

/// As [`encode_rgba_png`], with the copyright in a text chunk.
pub fn encode_rgba_png_with(
    image: &RgbaImage,
    metadata: &Metadata,
    writer: &mut dyn Write,
) -> io::Result<()> {
    encode(image.as_raw(), image.dimensions(), ColorType::Rgba, metadata, writer).map_err(io_error)
}

/// Writes `image` to `path` as [`encode_png`] does, atomically. It replaces no file of another kind.
pub fn write_png(path: &Path, image: &RgbaImage) -> Result<()> {
    PNG.write(path, |writer| encode_png(image, writer))
}

fn encode(
    bytes: &[u8],
    (width, height): (u32, u32),
    color: ColorType,
    metadata: &Metadata,
    writer: &mut dyn Write,
) -> std::result::Result<(), EncodingError> {
    let mut encoder = Encoder::new(writer, width, height);
    encoder.set_color(color);
    encoder.set_compression(Compression::Fast);
    encoder.set_filter(Filter::Adaptive);
    if let Some(text) = metadata.copyright.clone() {
        // More programs read the plain chunk, but it holds only Latin-1.
        if encoding_rs::mem::is_str_latin1(&text) {
            encoder.add_text_chunk(COPYRIGHT_KEYWORD.into(), text)?;
        } else {
            encoder.add_itxt_chunk(COPYRIGHT_KEYWORD.into(), text)?;
        }
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bytes)?;
    writer.finish()
}

/// Keeps the kind of a writer's error, by which a closed pipe is known.
fn io_error(error: EncodingError) -> io::Error {
    match error {
        EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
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
