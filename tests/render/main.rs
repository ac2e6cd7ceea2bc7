//! Pictures from a real Vulkan driver, checked against a CPU reference and under the validation layer.

mod formulas;
mod ray_caster;
mod scenes;
mod shapes;
mod site;
mod support;

#[path = "../../examples/own_device/engine.rs"]
mod engine;

mod backdrops;
mod blending;
mod borrowed_device;
mod classic_models;
mod culling;
mod decals;
mod detail;
mod flakes;
mod foliage;
mod frames;
mod full_shading;
mod instances;
mod linear_light;
mod natural_body;
mod natural_cover;
mod natural_shelter;
mod open_meshes;
mod picking;
mod rasterisers;
mod shaders;
mod sizes;
mod terrain;
mod textures;
mod views;
mod watertight;
mod world_edits;
