//! The built-in city: an old town on a canal.
//!
//! [`plan`] cuts the land into blocks, [`lots`] fills each from a [`catalogue`] of meshes, and [`land`] adds
//! the canal and the country around. Each block has its own random numbers, so blocks fill in parallel.

mod buildings;
mod cameras;
mod catalogue;
mod generate;
mod kit;
mod lamps;
mod land;
mod lots;
mod models;
mod placing;
mod plan;
mod random;
mod streets;
mod traffic;

pub(crate) use generate::generate;
#[cfg(feature = "places")]
pub(crate) use {
    models::{Substance, materials},
    random::Random,
};
