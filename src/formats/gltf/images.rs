//! Decodes PNG, JPEG, WebP and KTX2 images. A size is checked before any pixel is decoded.

use super::limits;
use crate::formats::report::{Checked, contain_panics};
use crate::scene::Image;
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use glam::UVec2;
use image::{ImageError, ImageFormat, ImageReader};
use std::io::Cursor;

const BYTES_PER_PIXEL: u64 = 4;
const JPEG_START: &[u8] = b"\xff\xd8";
const JPEG_END: &[u8] = b"\xff\xd9";
/// Each block of 8x8 pixels takes at least a bit.
const MAX_JPEG_PIXELS_PER_BYTE: u32 = 512;
const KTX2_MAGIC: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

/// Decodes an image that is within the limits, or says what is wrong with it.
pub fn decode_image(bytes: &[u8]) -> Checked<Image> {
    let size = image_size(bytes)?;
    limits::check_bytes(pixel_bytes(size), limits::MAX_IMAGE_BYTES, "the image")?;
    contain_panics(|| {
        if bytes.starts_with(KTX2_MAGIC) {
            transcode(bytes, size)
        } else {
            Ok(reader(bytes)?.decode().map_err(explain)?.into_rgba8())
        }
    })
}

fn transcode(bytes: &[u8], size: UVec2) -> Checked<Image> {
    let corrupt = |error| format!("the KTX2 image is corrupt or not Basis Universal ({error:?})");
    let transcoder = Transcoder::new(bytes).map_err(corrupt)?;
    let pixels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(corrupt)?;
    Image::from_raw(size.x, size.y, pixels).ok_or_else(|| "the KTX2 image has too few pixels".into())
}

/// Width and height, from the header alone.
pub fn image_size(bytes: &[u8]) -> Checked<UVec2> {
    let size = if bytes.starts_with(KTX2_MAGIC) {
        ktx2_size(bytes)?
    } else {
        reader(bytes)?.into_dimensions().map_err(explain)?.into()
    };
    if size.min_element() == 0 || size.max_element() > limits::MAX_IMAGE_SIDE {
        return Err(format!(
            "the image is {}x{}; a side must be 1 to {} pixels",
            size.x,
            size.y,
            limits::MAX_IMAGE_SIDE
        ));
    }
    if bytes.starts_with(JPEG_START) && !jpeg_is_whole(bytes, size) {
        return Err("the JPEG image is truncated".into());
    }
    Ok(size)
}

/// The bytes of a decoded image.
pub fn pixel_bytes(size: UVec2) -> u64 {
    size.as_u64vec2().element_product().saturating_mul(BYTES_PER_PIXEL)
}

fn reader(bytes: &[u8]) -> Checked<ImageReader<Cursor<&[u8]>>> {
    let format = image::guess_format(bytes).map_err(explain)?;
    if matches!(format, ImageFormat::Hdr | ImageFormat::OpenExr) {
        return Err("images must be PNG, JPEG, WebP or KTX2; only an environment may be .hdr or .exr".into());
    }
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = image::Limits::default();
    // The largest image at 16 bits a channel.
    allowed.max_alloc = Some(2 * pixel_bytes(UVec2::splat(limits::MAX_IMAGE_SIDE)));
    reader.limits(allowed);
    Ok(reader)
}

fn explain(error: ImageError) -> String {
    match error {
        ImageError::Unsupported(cause) => format!("images must be PNG, JPEG, WebP or KTX2: {cause}"),
        ImageError::Limits(_) => {
            format!("the image is too large; a side may be {} pixels", limits::MAX_IMAGE_SIDE)
        }
        other => format!("the image is truncated or corrupt: {other}"),
    }
}

/// The decoder would quietly paint the missing part of a JPEG grey.
fn jpeg_is_whole(bytes: &[u8], size: UVec2) -> bool {
    const SCAN: u8 = 0xda;
    // Skip the segments before the first scan, as a thumbnail among them has its own end marker.
    let mut rest = &bytes[JPEG_START.len()..];
    while let &[0xff, marker @ 0xc0..=0xfe, high, low, ..] = rest
        && marker != SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    let is_long_enough = rest.len() >= (size.element_product() / MAX_JPEG_PIXELS_PER_BYTE) as usize;
    is_long_enough && rest.windows(JPEG_END.len()).rev().any(|pair| pair == JPEG_END)
}

/// Also checks the header's other sizes, which the transcoder would allocate on trust.
fn ktx2_size(bytes: &[u8]) -> Checked<UVec2> {
    // Where the header's fields begin. The codebooks and a level each have an offset and then a length.
    const WIDTH: usize = 20;
    const HEIGHT: usize = 24;
    const DEPTH: usize = 28;
    const LAYERS: usize = 32;
    const FACES: usize = 36;
    const CODEBOOKS: usize = 64;
    const FIRST_LEVEL: usize = 80;
    const FIRST_LEVEL_UNPACKED: usize = 96;
    const HEADER_BYTES: usize = 104;
    /// Whole blocks take more than the pixels of a thin image.
    const PADDING_BYTES: u64 = 1 << 16;

    let header = bytes.first_chunk::<HEADER_BYTES>().ok_or("the KTX2 image is truncated")?;
    let word = |offset: usize| u32::from_le_bytes(header.as_chunks().0[offset / size_of::<u32>()]);
    let long = |offset: usize| u64::from_le_bytes(header.as_chunks().0[offset / size_of::<u64>()]);
    if [DEPTH, LAYERS, FACES].into_iter().any(|field| word(field) > 1) {
        return Err("the KTX2 image is an array, a cube or a volume, not a plain image".into());
    }
    let end_of = |part: usize| long(part).saturating_add(long(part + size_of::<u64>()));
    if end_of(CODEBOOKS).max(end_of(FIRST_LEVEL)) > bytes.len() as u64 {
        return Err("the KTX2 image is truncated".into());
    }
    let size = UVec2::new(word(WIDTH), word(HEIGHT));
    if long(FIRST_LEVEL_UNPACKED) > pixel_bytes(size).saturating_add(PADDING_BYTES) {
        return Err("the KTX2 image is corrupt: it unpacks to more than its pixels".into());
    }
    Ok(size)
}
