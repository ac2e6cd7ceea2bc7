//! Reads 3D Tiles from disk. Start at `load`, which runs the other steps in order.

mod binary;
mod credits;
mod failure;
mod feature_table;
mod files;
mod implicit;
mod instanced;
mod limits;
mod load;
mod models;
mod payload;
mod schema;
mod subtree;
mod tree;
mod upright;
mod volume;
mod walk;

pub use load::read;
