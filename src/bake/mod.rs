//! Turns the snow's surface into closed, light meshes. Start reading at `run.rs`.

mod baked;
mod chunk;
mod estimate;
mod mesh;
mod options;
mod plan;
mod run;

pub use baked::{BakedSnow, SnowMesh};
pub(crate) use chunk::Chunk;
pub use options::BakeOptions;
