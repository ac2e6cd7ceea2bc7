//! Gives a model a shader of your own: `cargo run --release --example custom_material`.

use snowcity::scene::Shader;
use snowcity::{Gpu, RenderOptions, Renderer, Scene, output::write_png};
use std::path::Path;

fn main() -> snowcity::Result<()> {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let mut scene = Scene::open(examples.join("village.toml"))?;
    // In a scene file: `shader = "custom_material.glsl"` under `[material.Logs]`.
    for material in scene.materials.iter_mut().filter(|material| material.name == "Logs") {
        material.shader = Shader::File(examples.join("custom_material.glsl"));
    }
    let camera = scene.camera(Some("bank"))?;
    let options = RenderOptions { size: [640, 360], samples: 2, ..Default::default() };
    let mut renderer = Renderer::new(&Gpu::new(&Default::default())?, scene, options)?;
    write_png("painted.png".as_ref(), &renderer.render(&camera, 0.0)?)
}
