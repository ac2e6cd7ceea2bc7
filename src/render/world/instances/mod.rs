//! Instances on the GPU. Each has a slot, and each run of 64 slots is a cell, which is culled as one.

mod ceiling;
mod cell;
mod change_list;
mod id_layout;
mod row;
mod slots;
mod store;
mod trees;

pub(crate) use ceiling::Ceiling;
pub(super) use store::Instances;
