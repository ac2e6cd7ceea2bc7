//! Loading and exporting glTF. Every file is built in code.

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
