//! Puts pictures on a window's screen.

#[cfg_attr(not(target_os = "linux"), path = "no_frame_callback.rs")]
mod frame_callback;
mod overlay;
mod screen;
mod surface;
mod swapchain;

pub(crate) use overlay::Overlay;
pub(crate) use screen::Screen;
pub use surface::Window;
