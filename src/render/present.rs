//! Shows a renderer's frames in a window.

use super::Renderer;
use crate::gpu::{Commands, Image, Screen, Window};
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

    /// Waits for the frame that `renderer` drew last, and stretches it over the window, whose inside
    /// is `window_size` physical pixels. It follows resizing, and replaces a lost swapchain.
    ///
    /// Returns false if the window cannot take a picture now, as when it is minimised.
    pub fn present(&mut self, renderer: &mut Renderer, window_size: [u32; 2]) -> Result<bool> {
        if !self.0.is_on(&renderer.gpu) {
            return Err(Error::Input("the renderer and the presenter must share one Gpu".into()));
        }
        self.0.show(window_size, Some(renderer.finished_picture()?), None)
    }
}

impl Renderer {
    /// A copy of the last frame that later frames leave alone. It reuses `spare` if that fits.
    pub(crate) fn copy_picture(&mut self, spare: Option<Arc<Image>>) -> Result<Arc<Image>> {
        let picture = self.finished_picture()?.clone();
        Commands::run(&self.gpu, |commands| {
            let copy = match spare.filter(|spare| spare.shape.size == picture.shape.size) {
                Some(spare) => spare,
                None => Image::new(commands, "shown picture", picture.shape)?,
            };
            commands.stretch(&picture, &copy);
            Ok(copy)
        })
    }
}
