//! Descriptor set 0: the global snow parameters, which drive every material.

mod block;
mod noise;
mod set;

pub(super) use block::block;
pub(super) use set::SnowSet;
