//! Tests that need the renderer's insides. Those of its pictures are in `tests/render`.

mod overflow;
mod synchronization;

use crate::{Gpu, GpuOptions, RenderOptions, Renderer, Scene, Shading, Validation};

fn validated_gpu() -> Gpu {
    let options = GpuOptions { validation: Some(Validation::default()), ..Default::default() };
    Gpu::new(&options).expect("a Vulkan device and the validation layer")
}

fn small_city(gpu: &Gpu) -> Renderer {
    let scene = Scene::city(40, 1).unwrap();
    let options = RenderOptions { size: [160, 90], shading: Shading::Unlit, ..Default::default() };
    Renderer::new(gpu, scene, options).unwrap()
}
