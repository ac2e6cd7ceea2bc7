//! Runs the `snowcity` binary as a user would.

#![cfg(feature = "cli")]

mod bake;
mod bench;
mod cache;
mod compare;
mod headers;
mod info;
mod linear;
mod refusals;
mod render;
mod replacing;
#[cfg(unix)]
mod signals;
mod support;
mod utilities;
#[cfg(all(feature = "places", feature = "window"))]
mod walkthroughs;
