//! The part of glTF's JSON that a still scene needs.
//!
//! The `gltf` crate is not used here because it reads node transforms as `f32`, which moves a
//! georeferenced building by decimetres.

mod attributes;
mod document;
mod geometry;
mod int;
mod light;
mod material;

pub use attributes::*;
pub use document::*;
pub use geometry::*;
pub use int::*;
pub use light::*;
pub use material::*;
