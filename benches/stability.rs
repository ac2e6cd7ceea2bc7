//! Measures shimmer and popping over a slow camera move: `cargo bench --bench stability [-- SCENE]`.
//!
//! Steady motion changes a pixel evenly from frame to frame, so what is left in the second difference
//! is flicker, or an edge passing. `--exact` has the edges too, but no levels of detail to pop.

use snowcity::glam::DVec3;
use snowcity::{Gpu, Image, Optimizations, RenderOptions, Renderer, Result, Scene};

const SIZE: [u32; 2] = [960, 540];
const BLOCK: u32 = 10;
const SETTLING_FRAMES: u32 = 24;
const FRAMES: u32 = 60;
const METRES_A_FRAME: f64 = 0.05;

fn main() -> Result<()> {
    let path = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let mut scene = path.map_or_else(|| Scene::city(3000, 1), Scene::open)?;
    scene.settings.snow.fall = 0.0;
    let cameras = [scene.camera(Some("street"))?, scene.camera(Some("skyline"))?];
    let mut renderer = Renderer::new(&Gpu::new(&Default::default())?, scene, RenderOptions::default())?;
    println!("camera   detail   shimmer (mean of pixels)   popping (worst block), of 255");
    for camera in cameras {
        for (detail, optimizations) in
            [("default", Optimizations::default()), ("exact", Optimizations::EXACT)]
        {
            renderer.set_options(RenderOptions { size: SIZE, optimizations, ..Default::default() })?;
            let (mut camera, mut images) = (camera.clone(), Vec::new());
            for frame in 0..SETTLING_FRAMES + FRAMES {
                camera.eye += camera.forward().with_y(0.0).normalize_or(DVec3::X) * METRES_A_FRAME;
                renderer.draw(&camera, 0.0)?;
                if frame >= SETTLING_FRAMES {
                    images.push(renderer.read_image()?);
                }
            }
            let (shimmer, popping): (Vec<_>, Vec<_>) = images.windows(3).map(unevenness).unzip();
            let (shimmer, popping) =
                (shimmer.iter().sum::<f64>() / shimmer.len() as f64, popping.into_iter().fold(0.0, f64::max));
            println!("{:8} {detail:8} {shimmer:8.2} {popping:26.1}", camera.name);
        }
    }
    Ok(())
}

/// Of the second difference in green: its mean size, and its largest mean over a block.
fn unevenness(three: &[Image]) -> (f64, f64) {
    let (mut total, mut blocks) = (0.0, vec![0.0; (SIZE[0] * SIZE[1] / (BLOCK * BLOCK)) as usize]);
    for (x, y, middle) in three[1].enumerate_pixels() {
        let difference =
            f64::from(three[0][(x, y)][1]) - 2.0 * f64::from(middle[1]) + f64::from(three[2][(x, y)][1]);
        total += difference.abs();
        blocks[(y / BLOCK * (SIZE[0] / BLOCK) + x / BLOCK) as usize] += difference / f64::from(BLOCK * BLOCK);
    }
    (total / f64::from(SIZE[0] * SIZE[1]), blocks.into_iter().map(f64::abs).fold(0.0, f64::max))
}
