//! Lamps on the GPU, with the grid through which `glsl/light/lamps.glsl` finds them.

mod crowd;
mod grid;
mod store;

pub(crate) use store::Lamps;
