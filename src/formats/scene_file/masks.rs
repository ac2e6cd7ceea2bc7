//! The images that zones name as their masks.

use super::field::{Field, MAX_IMAGE_FILE_MB};
use super::text::read_bytes;
use crate::Result;
use crate::formats::gltf::{decode_image, image_size};
use crate::scene::MAX_MASK_PIXELS;
use glam::UVec2;
use image::{GrayImage, Luma, LumaA, Pixel, Rgba};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Decodes each file once.
#[derive(Default)]
pub struct Masks {
    /// Each file as it was named.
    pub sources: Vec<PathBuf>,
    by_file: HashMap<PathBuf, Arc<GrayImage>>,
    pixel_count: u64,
}

impl Masks {
    /// The image that `field` names, and its file with links followed.
    pub fn read(&mut self, field: &Field) -> Result<(Arc<GrayImage>, PathBuf)> {
        let path = field.path()?;
        let failed = |cause: String| field.error(format!("{}: {}: {cause}", field.key, path.display()));
        let file = path.canonicalize().map_err(|error| failed(error.to_string()))?;
        let image = match self.by_file.get(&file).cloned() {
            Some(image) => self.count_pixels(image.dimensions().into()).map(|()| image),
            None => self.decode(&path).map(Arc::new),
        };
        let image = image.map_err(failed)?;
        self.by_file.insert(file.clone(), image.clone());
        self.sources.push(path);
        Ok((image, file))
    }

    fn decode(&mut self, path: &Path) -> std::result::Result<GrayImage, String> {
        let bytes = read_bytes(path, MAX_IMAGE_FILE_MB).map_err(|error| error.to_string())?;
        self.count_pixels(image_size(&bytes)?)?;
        let colors = decode_image(&bytes)?;
        Ok(GrayImage::from_fn(colors.width(), colors.height(), |x, y| coverage(colors[(x, y)])))
    }

    /// Each zone has its own copy on the GPU, so each use of a file counts.
    fn count_pixels(&mut self, size: UVec2) -> std::result::Result<(), String> {
        self.pixel_count += size.as_u64vec2().element_product();
        if self.pixel_count > MAX_MASK_PIXELS as u64 {
            return Err(format!(
                "it is {}x{}, and all masks together may have {MAX_MASK_PIXELS} pixels; scale it down",
                size.x, size.y
            ));
        }
        Ok(())
    }
}

/// A mask is data, so its stored values count, with no sRGB decoding. What is transparent is outside.
fn coverage(color: Rgba<u8>) -> Luma<u8> {
    let LumaA([grey, alpha]) = color.to_luma_alpha();
    let opacity = f32::from(alpha) / f32::from(u8::MAX);
    Luma([(f32::from(grey) * opacity).round() as u8])
}
