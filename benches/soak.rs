//! Looks for leaks over 10,000 frames with reloads and resizes: `cargo bench --bench soak [-- SCENE]`.

use snowcity::{Gpu, RenderOptions, Renderer, Result, Scene, bench};

const RELOADS: u32 = 100;
const SIZES: [[u32; 2]; 4] = [[160, 90], [1, 1], [320, 200], [97, 131]];
const FRAMES_AT_EACH_SIZE: u32 = 25;
const MEBIBYTE: f64 = 1_048_576.0;

fn main() -> Result<()> {
    let path = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let gpu = Gpu::new(&Default::default())?;
    let mut frames = 0;
    println!("frames   peak resident MiB   GPU MiB");
    for reload in 1..=RELOADS {
        let scene = path.as_ref().map_or_else(|| Scene::city(100, 1), Scene::open)?;
        let camera = scene.camera(None)?;
        let mut renderer = Renderer::new(&gpu, scene, RenderOptions::default())?;
        for size in SIZES {
            renderer.set_options(RenderOptions { size, ..Default::default() })?;
            for _ in 0..FRAMES_AT_EACH_SIZE {
                renderer.draw(&camera, f64::from(frames) / 60.0)?;
                frames += 1;
            }
        }
        renderer.finish()?;
        if reload % 10 == 0 {
            let resident = bench::peak_resident_bytes().unwrap_or(f64::NAN);
            println!("{frames:6} {:19.1} {:9.1}", resident / MEBIBYTE, gpu.memory_bytes() as f64 / MEBIBYTE);
        }
    }
    Ok(())
}
