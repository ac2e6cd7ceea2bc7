//! Drives real windows on a virtual X server, under the validation layer, and compiles the manual's shaders.

#![cfg(all(feature = "cli", feature = "window", feature = "compiler", target_os = "linux"))]

mod desktop;
mod presenter;
mod shaders;
mod tile;
mod viewer;
