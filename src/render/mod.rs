//! Draws a scene. `frame.rs` lists the passes, and is the place to start reading.

mod cascades;
mod flakes;
mod frame;
mod frames_in_flight;
#[cfg(feature = "compiler")]
mod glsl;
mod instances;
mod maps;
mod options;
mod plan;
#[cfg(feature = "window")]
mod present;
mod queues;
mod renderer;
mod report;
mod rounds;
mod shaders;
mod shot;
mod sky;
mod snow;
mod still;
mod tables;
mod targets;
#[cfg(test)]
mod tests;
mod uniforms;
mod user_shaders;
mod variant;
mod view;
mod weather_maps;

pub use instances::InstanceId;
pub use options::{Optimizations, Raster, RenderOptions, Shading, Show};
#[cfg(feature = "window")]
pub use present::Presenter;
pub use renderer::Renderer;
pub use report::{Counts, FrameReport};
