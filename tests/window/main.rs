//! Drives real windows on virtual X11 and Wayland desktops, under the validation layer, and compiles the manual's shaders.

#![cfg(all(feature = "cli", feature = "window", feature = "compiler", target_os = "linux"))]

mod desktop;
mod faults;
mod folder;
mod presenter;
mod quality;
mod recovery;
mod resizing;
mod shaders;
mod tile;
mod viewer;
mod wayland;
