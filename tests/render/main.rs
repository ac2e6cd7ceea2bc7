//! Pictures from a real Vulkan driver, checked against a CPU reference and under the validation layer.

mod formulas;
mod ray_caster;
mod scenes;
mod shapes;
mod site;
mod support;

mod backdrops;
mod classic_models;
mod culling;
mod decals;
mod detail;
mod flakes;
mod foliage;
mod frames;
mod full_shading;
mod instances;
mod natural_body;
mod natural_cover;
mod natural_shelter;
mod open_meshes;
mod rasterisers;
mod shaders;
mod sizes;
mod terrain;
mod textures;
mod watertight;
