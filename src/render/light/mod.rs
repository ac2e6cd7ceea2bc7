//! The light that falls on a world.

pub(super) mod sky;
