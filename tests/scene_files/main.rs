//! Settings, scene files and the built-in city. None of it needs a GPU.

mod cameras;
mod city;
mod easing;
mod environments;
mod folder;
mod framing;
mod lamps;
mod manual;
mod models;
mod mutation;
mod outside;
mod placements;
mod refusals;
mod saving;
mod saving_shapes;
mod settings;
mod shapes;
