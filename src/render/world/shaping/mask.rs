//! Turns a zone's mask into texels, with its feather and its banks.

use glam::DVec2;
use image::imageops::fast_blur;
use image::{GrayImage, ImageBuffer, Luma};

/// A blur by less than this many pixels would change nothing.
const MIN_DEVIATION: f32 = 0.4;
/// The standard deviations of the blurs, as shares of the feather and of the bank's width.
const FEATHER_DEVIATION: f32 = 0.25;
const BANK_DEVIATION: f32 = 0.4;

type Plane = ImageBuffer<Luma<f32>, Vec<f32>>;

pub(super) struct Mask<'a> {
    image: &'a GrayImage,
    /// In metres.
    pixel_size: f32,
}

impl<'a> Mask<'a> {
    pub fn new(image: &'a GrayImage, corners: [DVec2; 2]) -> Self {
        let area = (corners[1] - corners[0]).abs().element_product();
        Self { image, pixel_size: (area / image.len() as f64).sqrt() as f32 }
    }

    /// Its area for each metre of outline. Beyond the image, all is outside.
    pub fn area_per_outline(&self) -> f32 {
        let value = |x, y| self.image.get_pixel_checked(x, y).map_or(0.0, |pixel| f64::from(pixel[0]));
        let mut area = 0.0;
        let mut outline = 0.0;
        for y in (0..self.image.height()).chain([u32::MAX]) {
            for x in (0..self.image.width()).chain([u32::MAX]) {
                let own = value(x, y);
                area += own;
                outline +=
                    DVec2::new(value(x.wrapping_add(1), y) - own, value(x, y.wrapping_add(1)) - own).length();
            }
        }
        (area / outline.max(1.0)) as f32 * self.pixel_size
    }

    /// How far each is inside, and how high the bank is there.
    pub fn texels(&self, feather: f32, bank_width: f32) -> Vec<[u8; 2]> {
        let mut texels: Vec<_> = self.image.iter().map(|&value| [value, 0]).collect();
        let as_byte = |share: f32| (share * 255.0).round() as u8;
        if FEATHER_DEVIATION * feather > MIN_DEVIATION * self.pixel_size {
            let feathered = self.blurred(FEATHER_DEVIATION * feather);
            texels.iter_mut().zip(feathered.iter()).for_each(|(texel, &inside)| texel[0] = as_byte(inside));
        }
        if bank_width > 0.0 {
            let spread = self.blurred((BANK_DEVIATION * bank_width).max(self.pixel_size));
            texels.iter_mut().zip(spread.iter()).for_each(|(texel, &near)| texel[1] = as_byte(bank(near)));
        }
        texels
    }

    fn blurred(&self, metres: f32) -> Plane {
        let (width, height) = self.image.dimensions();
        let plane = Plane::from_fn(width, height, |x, y| Luma([f32::from(self.image[(x, y)][0]) / 255.0]));
        fast_blur(&plane, (metres / self.pixel_size).min(width.max(height) as f32))
    }
}

/// A blurred mask is a half at a straight edge, and falls away outside. That tells the way across the bank.
fn bank(blurred: f32) -> f32 {
    const TAIL: f32 = 0.4;
    let across = 1.0 - (2.0 * blurred).clamp(0.0, 1.0).powf(TAIL);
    (std::f32::consts::PI * across).sin().powi(2)
}
