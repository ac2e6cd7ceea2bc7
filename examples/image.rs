//! A snowy picture in ten lines: `cargo run --release --example image`.

use snowcity::{Gpu, RenderOptions, Renderer, Scene, output::write_png};

fn main() -> snowcity::Result<()> {
    let mut scene = Scene::city(100, 1)?; // or Scene::open("town.glb")?
    scene.settings.snow.depth = 0.4;
    let camera = scene.camera(Some("street"))?;
    let options = RenderOptions { size: [640, 360], samples: 4, ..Default::default() };
    let mut renderer = Renderer::new(&Gpu::new(&Default::default())?, scene, options)?;
    write_png("snow.png".as_ref(), &renderer.render(&camera, 0.0)?)
}
