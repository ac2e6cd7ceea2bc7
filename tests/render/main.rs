//! Pictures from a real Vulkan driver, checked against a CPU reference and under the validation layer.

mod formulas;
mod ray_caster;
mod rooms;
mod scenes;
mod shapes;
mod site;
mod support;
mod survey;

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
mod light_bounce;
mod light_lamps;
mod light_skies;
mod light_support;
mod linear_light;
mod memory;
mod natural_body;
mod natural_cover;
mod natural_shelter;
mod open_meshes;
mod picking;
mod rasterisers;
mod shaders;
mod shaping_marks;
mod shaping_support;
mod shaping_zones;
mod sizes;
mod snow_queries;
mod solid_blanket;
mod solid_cameras;
mod solid_dusting;
mod solid_properties;
mod solid_roads;
mod solid_rooms;
mod solid_slopes;
mod solid_trees;
mod solid_wind;
mod terrain;
mod textures;
mod views;
mod watertight;
mod world_edits;
