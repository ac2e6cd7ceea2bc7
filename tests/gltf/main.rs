//! Loading and exporting glTF. Every file is built in code.

// The render tests use the rest of this.
#[allow(dead_code)]
#[path = "../render/device.rs"]
mod device;

mod builder;
mod compression;
mod export;
mod flat;
mod geometry;
mod glass;
mod large;
mod lights;
mod materials;
mod mutation;
mod nodes;
mod pictures;
mod refusals;
mod samples;
mod shapes;
mod storage;
mod support;
