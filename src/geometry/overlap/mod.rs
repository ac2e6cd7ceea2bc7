//! Finds faces that lie on one another, within a mesh and between instances, in about linear time.

mod face;
mod face_index;
mod instance_pairs;
mod prism;

pub(super) use face::{Face, Overlap};
pub(super) use face_index::{FaceIndex, Search};
pub(super) use instance_pairs::{Indexed, Pair, Placed, Role, TouchingInstances};
