//! Decodes PNG, JPEG, WebP and KTX2 images. A size is checked before any pixel is decoded.

use super::{Checked, contain_panics, limits};
use crate::scene::Image;
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{ImageError, ImageReader};
use std::io::Cursor;

const JPEG_START: &[u8] = b"\xff\xd8";
const KTX2_MAGIC: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

/// Decodes an image that is within the limits, or says what is wrong with it.
pub fn decode_image(bytes: &[u8]) -> Checked<Image> {
    let [width, height] = image_size(bytes)?;
    limits::check_bytes(pixel_bytes([width, height]), limits::IMAGE_BYTES, "the image")?;
    contain_panics(|| {
        if bytes.starts_with(KTX2_MAGIC) {
            transcode(bytes, width, height)
        } else {
            Ok(reader(bytes)?.decode().map_err(explain)?.into_rgba8())
        }
    })
}

fn transcode(bytes: &[u8], width: u32, height: u32) -> Checked<Image> {
    let corrupt = |error| format!("the KTX2 image is corrupt or not Basis Universal ({error:?})");
    let transcoder = Transcoder::new(bytes).map_err(corrupt)?;
    let pixels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(corrupt)?;
    Image::from_raw(width, height, pixels).ok_or_else(|| "the KTX2 image has too few pixels".into())
}

/// Width and height, from the header alone.
pub fn image_size(bytes: &[u8]) -> Checked<[u32; 2]> {
    let [width, height] = if bytes.starts_with(KTX2_MAGIC) {
        ktx2_size(bytes)?
    } else {
        reader(bytes)?.into_dimensions().map_err(explain)?.into()
    };
    if width.min(height) == 0 || width.max(height) > limits::IMAGE_SIDE {
        return Err(format!(
            "the image is {width}x{height}; a side must be 1 to {} pixels",
            limits::IMAGE_SIDE
        ));
    }
    if bytes.starts_with(JPEG_START) && !jpeg_is_whole(bytes, [width, height]) {
        return Err("the JPEG image is truncated".into());
    }
    Ok([width, height])
}

/// The bytes of a decoded image.
pub fn pixel_bytes([width, height]: [u32; 2]) -> u64 {
    (u64::from(width) * u64::from(height)).saturating_mul(4)
}

fn reader(bytes: &[u8]) -> Checked<ImageReader<Cursor<&[u8]>>> {
    let mut reader =
        ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes).map_err(explain)?);
    let mut allowed = image::Limits::default();
    // The largest image at 16 bits a channel.
    allowed.max_alloc = Some(2 * pixel_bytes([limits::IMAGE_SIDE; 2]));
    reader.limits(allowed);
    Ok(reader)
}

fn explain(error: ImageError) -> String {
    match error {
        ImageError::Unsupported(cause) => format!("images must be PNG, JPEG, WebP or KTX2: {cause}"),
        ImageError::Limits(_) => {
            format!("the image is too large; a side may be {} pixels", limits::IMAGE_SIDE)
        }
        other => format!("the image is truncated or corrupt: {other}"),
    }
}

/// The decoder would quietly paint the missing part of a JPEG grey.
fn jpeg_is_whole(bytes: &[u8], [width, height]: [u32; 2]) -> bool {
    const SCAN: u8 = 0xda;
    // Skip the segments before the first scan, as a thumbnail among them has its own end marker.
    let mut rest = &bytes[JPEG_START.len()..];
    while let &[0xff, marker @ 0xc0..=0xfe, high, low, ..] = rest
        && marker != SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    // Each block of 8x8 pixels takes at least a bit.
    rest.len() >= (width * height / 512) as usize && rest.windows(2).rev().any(|pair| pair == [0xff, 0xd9])
}

/// Also checks the header's other sizes, which the transcoder would allocate on trust.
fn ktx2_size(bytes: &[u8]) -> Checked<[u32; 2]> {
    let header = bytes.first_chunk::<104>().ok_or("the KTX2 image is truncated")?;
    let word = |offset: usize| u32::from_le_bytes(header.as_chunks().0[offset / 4]);
    let (size, depth, layers, faces) = ([word(20), word(24)], word(28), word(32), word(36));
    if depth.max(layers).max(faces) > 1 {
        return Err("the KTX2 image is an array, a cube or a volume, not a plain image".into());
    }
    let long = |offset: usize| u64::from(word(offset)) | u64::from(word(offset + 4)) << 32;
    // The offset and length of the codebooks, then of the first level.
    if [64, 80].iter().any(|&at| long(at).saturating_add(long(at + 8)) > bytes.len() as u64) {
        return Err("the KTX2 image is truncated".into());
    }
    if long(96) > pixel_bytes(size).saturating_add(1 << 16) {
        return Err("the KTX2 image is corrupt: it unpacks to more than its pixels".into());
    }
    Ok(size)
}
