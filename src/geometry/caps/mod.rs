//! Snow caps: the body of `natural` snow on what is too narrow for the blanket.
//!
//! Displacing a building would stretch its walls. A cap is a copy of its up-facing patches instead,
//! with a rounded rim along their borders. Its vertices lie on the mesh; `glsl/snow/cap.glsl` lifts them.

mod cap;
mod orientation;
mod overhead;
mod patches;

#[allow(unused_imports)]
pub(crate) use cap::{Cap, CapTriangle, CapVertex};
pub(crate) use orientation::Orientation;
