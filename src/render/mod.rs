//! Draws a world. `frame.rs` lists the passes, and is the place to start reading.

mod chunk_request;
mod frame;
mod frame_info;
mod frustum;
mod light;
mod options;
mod passes;
#[cfg(feature = "window")]
mod presenter;
mod quality;
mod recording;
mod renderer;
mod report;
mod shader;
mod snow;
mod snow_query;
mod specialization;
mod still;
mod submitter;
mod survey;
#[cfg(test)]
mod tests;
mod view;
mod view_camera;
mod viewpoint;
mod world;

pub use options::{Effects, Optimizations, Raster, RenderOptions, Shading, Show};
pub use passes::pick::{PendingPick, Pick};
#[cfg(feature = "window")]
pub use presenter::Presenter;
pub use quality::Quality;
#[cfg(feature = "window")]
pub(crate) use quality::Reduction;
pub use renderer::Renderer;
pub use report::{Counts, FrameReport};
pub use snow_query::{PendingSnow, SnowSample};
pub use view::{ColorEncoding, Targets, View};
pub use view_camera::ViewCamera;
pub use world::{Id, InstanceId, MaterialId, MeshId, Model, TextureId, TrackId, World, ZoneId};
