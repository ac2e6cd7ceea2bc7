//! Runs the `snowcity` binary as a user would.

#![cfg(feature = "cli")]

mod bench;
mod compare;
mod refusals;
mod render;
mod support;
mod utilities;
