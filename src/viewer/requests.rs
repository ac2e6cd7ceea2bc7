//! Turns the window's state into a request for a frame, at a size that the device can afford.

use super::drawing::Request;
use super::placed::Shown;
use super::state::State;
use crate::render::Reduction;
use crate::{Quality, RenderOptions};
use glam::UVec2;

/// A larger window gets a stretched picture, so that every device can bind its buffers.
const MAX_PIXELS: f64 = 3840.0 * 2160.0;
const MAX_SIDE: f64 = 8192.0;
/// Once the driver has run out of memory, a picture has at most one pixel for so many bytes of the budget.
/// Its images then take about a quarter of that.
const BUDGET_BYTES_PER_PIXEL: f64 = 256.0;
/// Fewer pixels than this would gain a moving view little.
const MIN_MOVING_PIXELS: f64 = 320.0 * 180.0;

impl State {
    /// The frame that the window should show now.
    pub fn request(&self) -> Request {
        Request { options: self.drawn_options(), ..self.full_request() }
    }

    /// The same at the highest quality.
    pub fn full_request(&self) -> Request {
        Request {
            settings: self.settings.clone(),
            shown: self.shown(),
            options: self.full_options(),
            camera: self.rig.camera.clone(),
            time: self.clock.time,
        }
    }

    fn full_options(&self) -> RenderOptions {
        RenderOptions { size: self.picture_size(), ..self.options.clone() }
    }

    /// With what the quality, or the governor, takes away.
    pub fn drawn_options(&self) -> RenderOptions {
        let full = self.full_options();
        if self.quality != Quality::Auto {
            return full.at_quality(self.quality);
        }
        let reduction = self.governor.reduction();
        let pixels = UVec2::from(full.size).as_dvec2().element_product();
        let min_scale = (MIN_MOVING_PIXELS / pixels).sqrt().min(1.0);
        Reduction { scale: reduction.scale.max(min_scale), ..reduction }.apply(&full)
    }

    pub fn shown(&self) -> Shown {
        let sketch = self.sketch.as_ref().and_then(|sketch| sketch.shape(&self.tools));
        Shown { shapes: self.shapes.clone(), sketch }
    }

    fn picture_size(&self) -> [u32; 2] {
        let window = UVec2::from(self.window_size).as_dvec2();
        let max_scale_by_area = (self.max_pixels() / window.element_product()).sqrt();
        let max_scale_by_side = MAX_SIDE / window.max_element();
        let scale = self.resolution.min(max_scale_by_area).min(max_scale_by_side);
        (window * scale).as_uvec2().max(UVec2::ONE).into()
    }

    fn max_pixels(&self) -> f64 {
        let affordable = self.gpu.memory_budget() as f64 / BUDGET_BYTES_PER_PIXEL;
        if self.gpu.has_run_out_of_memory() { affordable.min(MAX_PIXELS) } else { MAX_PIXELS }
    }
}
