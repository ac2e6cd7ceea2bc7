//! Makes the blanket: the one surface of natural snow, which drawing, shadows, queries and baking share.
//!
//! It comes in world-aligned tiles, finer near the camera. A tile depends only on the scene and the weather, and is
//! kept until one of them changes. `glsl/snow/blanket/grid.glsl` describes its nodes.

mod batch;
mod builder;
mod grid;
mod images;
mod order;
mod pass;
mod pool;
mod raising;
mod reach;
mod recipe;
mod selection;
mod stand_ins;
mod table;

pub(crate) use builder::Builder;
pub(crate) use grid::{CORNERS, Grid, Tile};
pub(crate) use order::Order;
pub(crate) use pass::{BlanketPass, ShownBlanket};
pub(crate) use pool::TilePool;
pub(crate) use recipe::Recipe;
