//! Descriptor set 1: the tables of `glsl/world/tables.glsl`, and the texture banks.

mod rows;
mod set;
mod table;

pub(super) use rows::{IndexQuad, WordQuad};
pub(super) use set::{Allocation, Tables};
