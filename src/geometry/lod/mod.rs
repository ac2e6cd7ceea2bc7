//! Levels of detail. [`Hierarchy::build`] is the loop, and `simplify` one step of it.

mod annexes;
mod drapes;
mod foliage;
mod hierarchy;
mod locks;
mod picture_error;
mod repaint;
mod simplify;

pub(super) use drapes::{Contacts, drapes_between_meshes};
pub(super) use hierarchy::{Hierarchy, Style};
pub(super) use locks::Locks;
