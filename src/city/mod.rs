//! The built-in city: an old town on a canal.
//!
//! [`plan`] cuts the land into blocks, [`lots`] fills each from a [`catalogue`] of meshes, and [`land`] adds
//! the canal and the country around. Each block has its own random numbers, so blocks fill in parallel.

mod buildings;
mod cameras;
mod catalogue;
mod generate;
mod kit;
pub(crate) mod lamps;
mod land;
mod lots;
pub(crate) mod models;
pub(crate) mod placing;
mod plan;
pub(crate) mod random;
mod streets;
pub(crate) mod traffic;

pub(crate) use generate::generate;
#[cfg(feature = "places")]
pub(crate) use {
    models::{Substance, materials},
    random::Random,
};
