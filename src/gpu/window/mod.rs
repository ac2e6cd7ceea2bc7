//! Puts pictures on a window's screen.

mod overlay;
mod screen;
mod surface;
mod swapchain;

pub(crate) use overlay::Overlay;
pub(crate) use screen::Screen;
pub use surface::Window;
