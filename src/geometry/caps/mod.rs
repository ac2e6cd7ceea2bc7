//! Snow caps: the body of `natural` snow on what is too narrow for the blanket.
//!
//! Displacing a building would stretch its walls. A cap is a copy of its up-facing patches instead,
//! with a rounded rim along their borders. Only its faces are stored; `glsl/snow/cap.glsl` makes and lifts the rest.

mod cap;
mod orientation;
mod overhead;
mod patches;

pub(crate) use cap::{Cap, CapLayout};
pub(crate) use orientation::Orientation;
