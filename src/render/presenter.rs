//! Shows frames in a window.

use super::renderer::Renderer;
use super::view::View;
use crate::gpu::{Screen, Window};
use crate::{Error, Gpu, Result};
use std::sync::Arc;

/// Shows frames in a window of your own. `examples/window.rs` is a whole program.
pub struct Presenter(Screen);

impl Presenter {
    /// Prepares to draw to `window`, and keeps it open. The device must be
    /// [`windowed`](crate::GpuOptions::windowed).
    pub fn new(gpu: &Gpu, window: Arc<impl Window + 'static>) -> Result<Self> {
        Screen::new(gpu, window).map(Self)
    }

    /// Whether presenting waits for the display, as it does at first.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.0.vsync = vsync;
    }

    /// Whether a frame is worth drawing. On Wayland it waits for the display, for at most a tenth of a second,
    /// and is false while the window is hidden. Elsewhere it is true, and the window's own events tell.
    pub fn wait_until_ready(&mut self) -> bool {
        self.0.wait_until_ready()
    }

    /// Stretches the frame that `renderer` drew last over the window, whose inside is `window_size`
    /// physical pixels. That is queued behind the frame, so the CPU does not wait for the GPU.
    /// It follows resizing, and replaces a lost swapchain.
    ///
    /// Returns false if the window cannot take a picture now, as when it is minimised or hidden.
    /// No wait for the display is without a timeout.
    pub fn present(&mut self, renderer: &mut Renderer, window_size: [u32; 2]) -> Result<bool> {
        self.check_shares_device(renderer.world().gpu())?;
        // A program that draws only on demand would otherwise be left showing a first frame with holes.
        if renderer.view.is_starting() {
            renderer.settle()?;
        }
        self.present_view(&renderer.view, window_size)
    }

    /// The same for the last frame of any view.
    pub fn present_view(&mut self, view: &View, window_size: [u32; 2]) -> Result<bool> {
        let picture = view.picture()?;
        self.check_shares_device(picture.gpu())?;
        self.0.show(window_size, Some(picture), None)
    }

    fn check_shares_device(&self, gpu: &Gpu) -> Result<()> {
        if !gpu.is_same_as(self.0.gpu()) {
            return Err(Error::Input("the renderer and the presenter must share one Gpu".into()));
        }
        Ok(())
    }
}
