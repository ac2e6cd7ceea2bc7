//! The built-in city's meshes, modelled in code. Sizes are in metres.

mod attic;
mod bridge;
mod builder;
mod designs;
mod facade;
mod house;
pub mod landmarks;
pub mod paint;
pub mod props;
mod roofs;
pub mod trees;
mod walls;

pub use bridge::{bridge, bridge_lanterns};
pub use builder::Builder;
#[cfg(feature = "places")]
pub use builder::level_ring;
pub use designs::HOUSES;
pub use house::Site;
pub use paint::{Substance, materials};
