//! Reads environments from Radiance `.hdr` and OpenEXR files. The size is checked before any pixel is decoded.

use super::gltf::limits;
use super::report::{Checked, contain_panics};
use super::scene_file::read_bytes;
use crate::Result;
use crate::messages::refusal;
use crate::settings::Environment;
use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, Rgb32FImage};
use std::path::Path;
use std::sync::Arc;

/// These admit the "16K" maps that are sold and shared.
const MAX_SIDE: u32 = 16_384;
const MAX_PIXELS: u64 = 16_384 * 8_192;
const MAX_FILE_MB: u64 = 2048;
/// Far above the sun in any unit, and low enough that a sum over all texels fits an `f32`.
const MAX_RADIANCE: f32 = 1e20;
/// The largest 16-bit float. A sun that was brighter is stored as infinity.
const MAX_HALF: f32 = 65_504.0;

const EXR_MAGIC: &[u8] = b"\x76\x2f\x31\x01";
/// The name of a program follows: `RADIANCE` or `RGBE`.
const HDR_MAGIC: &[u8] = b"#?";

impl Environment {
    /// Reads an equirectangular `.hdr` or `.exr` file of up to 16384 x 8192 pixels.
    ///
    /// Alpha is ignored. Negative and NaN values become 0, and infinite ones large but finite.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = read_bytes(path, MAX_FILE_MB)?;
        let decoded = contain_panics(|| decode(&bytes));
        let mut pixels = decoded.map_err(|cause| refusal(format!("{}: {cause}", path.display())))?;
        repair(&mut pixels);
        Ok(Self { path: path.into(), pixels: Arc::new(pixels) })
    }
}

fn decode(bytes: &[u8]) -> Checked<Rgb32FImage> {
    if bytes.starts_with(EXR_MAGIC) {
        decode_exr(bytes)
    } else if bytes.starts_with(HDR_MAGIC) {
        // The strict decoder knows only `#?RADIANCE`.
        read_pixels(HdrDecoder::new_nonstrict(bytes).map_err(explain)?)
    } else {
        Err("an environment must be a Radiance .hdr or an OpenEXR .exr image, and this is neither".into())
    }
}

#[cfg(feature = "exr")]
fn decode_exr(bytes: &[u8]) -> Checked<Rgb32FImage> {
    use image::codecs::openexr::OpenExrDecoder;
    use std::io::Cursor;

    let wants_alpha = Some(false);
    read_pixels(OpenExrDecoder::with_alpha_preference(Cursor::new(bytes), wants_alpha).map_err(explain)?)
}

#[cfg(not(feature = "exr"))]
fn decode_exr(_: &[u8]) -> Checked<Rgb32FImage> {
    Err("an OpenEXR image needs snowcity's Cargo feature `exr`".into())
}

fn read_pixels(decoder: impl ImageDecoder) -> Checked<Rgb32FImage> {
    let (width, height) = decoder.dimensions();
    let pixel_count = u64::from(width) * u64::from(height);
    if pixel_count == 0 {
        return Err("the image has no pixels".into());
    }
    if width.max(height) > MAX_SIDE || pixel_count > MAX_PIXELS {
        let limit = format!("{MAX_SIDE}x{}", MAX_PIXELS / u64::from(MAX_SIDE));
        return Err(format!("the image is {width}x{height}, and the limit is {limit}; scale it down"));
    }
    // The EXR decoder holds a second copy for a moment.
    limits::check_bytes(2 * decoder.total_bytes(), u64::MAX, "the image")?;
    Ok(DynamicImage::from_decoder(decoder).map_err(explain)?.into_rgb32f())
}

fn explain(error: ImageError) -> String {
    format!("it cannot be read as a whole RGB image: {error}")
}

/// One bad texel would else spread through every sum of the sky's light.
fn repair(values: &mut [f32]) {
    let brightest = values.iter().copied().filter(|value| value.is_finite()).fold(MAX_HALF, f32::max);
    let ceiling = brightest.min(MAX_RADIANCE);
    for value in values {
        *value = if value.is_nan() { 0.0 } else { value.clamp(0.0, ceiling) };
    }
}
