//! Descriptor set 0: the global snow parameters, which drive every material.

mod block;
mod noise;
mod set;

pub(super) use block::{block, is_melting, is_windy, unit};
pub(super) use set::SnowSet;
