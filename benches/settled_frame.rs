//! Writes the linear light of a real-time frame that has settled, for `scripts/versus_mitsuba.py`:
//! `cargo bench --bench settled_frame -- SCENE WIDTH HEIGHT OUT.exr`.

use snowcity::{Error, Gpu, RenderOptions, Renderer, Result, Scene, output::write_exr};

const SETTLING_FRAMES: u32 = 150;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [scene, width, height, output] = arguments.as_slice() else {
        println!("settled_frame takes SCENE WIDTH HEIGHT OUT.exr");
        return Ok(());
    };
    let side =
        |text: &str| text.parse().map_err(|_| Error::Input(format!("{text:?} is no number of pixels")));
    let options = RenderOptions { size: [side(width)?, side(height)?], ..Default::default() };
    let scene = Scene::open(scene)?;
    let camera = scene.camera(None)?;
    let mut renderer = Renderer::new(&Gpu::new(&Default::default())?, scene, options)?;
    for _ in 0..SETTLING_FRAMES {
        renderer.draw(&camera, 0.0)?;
    }
    write_exr(output.as_ref(), &renderer.draw_linear(&camera, 0.0)?)
}
