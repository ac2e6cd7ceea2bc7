//! Measures what levels of detail and impostors change in a picture, against `--exact`:
//! `cargo bench --bench fidelity [-- SCENE]`.

use snowcity::glam::DVec3;
use snowcity::{Camera, Gpu, Image, Optimizations, RenderOptions, Renderer, Result, Scene};
use snowcity::{Shading, Show, SnowModel};

const SIZE: [u32; 2] = [960, 540];
const BLOCK: u32 = 10;
const BUILDINGS: usize = 3000;

fn main() -> Result<()> {
    let path = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let scene = path.map_or_else(|| Scene::city(BUILDINGS, 1), Scene::open)?;
    let cameras = scene.cameras.clone();
    let lambert = RenderOptions { size: SIZE, shading: Shading::Lambert, samples: 1, ..Default::default() };
    let cover = RenderOptions { show: Show::Snow, ..lambert.clone() };
    let mut renderer = Renderer::new(&Gpu::new(&Default::default())?, scene, lambert.clone())?;
    println!("camera   colour of blocks, of 255   snow cover, in points");
    for camera in &cameras {
        renderer.settings_mut().snow.model = SnowModel::Slope;
        let of_blocks = block_differences(&mut renderer, camera, &lambert)?;
        let color = mean(of_blocks.iter().map(|block| block.abs().element_sum() / 3.0));

        renderer.settings_mut().snow.model = SnowModel::Natural;
        let of_blocks = block_differences(&mut renderer, camera, &cover)?;
        let points = mean(of_blocks.iter().map(|block| block.x)) / 255.0 * 100.0;
        println!("{:8} {color:14.2} {points:+25.2}", camera.name);
    }
    Ok(())
}

/// The mean colour of each block, less that in the exact picture.
fn block_differences(
    renderer: &mut Renderer,
    camera: &Camera,
    options: &RenderOptions,
) -> Result<Vec<DVec3>> {
    let mut blocks_with = |optimizations| -> Result<_> {
        renderer.set_options(RenderOptions { optimizations, ..options.clone() })?;
        Ok(block_means(&renderer.render(camera, 0.0)?))
    };
    let fast = blocks_with(Optimizations::default())?;
    let exact = blocks_with(Optimizations::EXACT)?;
    Ok(fast.into_iter().zip(exact).map(|(fast, exact)| fast - exact).collect())
}

fn block_means(image: &Image) -> Vec<DVec3> {
    let [columns, rows] = SIZE.map(|side| side / BLOCK);
    let mut means = vec![DVec3::ZERO; (columns * rows) as usize];
    for (x, y, pixel) in image.enumerate_pixels() {
        let color = DVec3::from_slice(&pixel.0.map(f64::from));
        means[(y / BLOCK * columns + x / BLOCK) as usize] += color / f64::from(BLOCK * BLOCK);
    }
    means
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}
