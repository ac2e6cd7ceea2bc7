//! Snow baked on a real Vulkan driver, under the validation layer.

// The render tests use the rest of these.
#[allow(dead_code)]
#[path = "../render/device.rs"]
mod device;
#[allow(dead_code)]
#[path = "../render/scenes.rs"]
mod scenes;
#[allow(dead_code)]
#[path = "../render/shapes.rs"]
mod shapes;
#[allow(dead_code)]
#[path = "../render/support.rs"]
mod support;

mod sites;
mod solid;

mod files;
mod meshes;
mod refusals;
