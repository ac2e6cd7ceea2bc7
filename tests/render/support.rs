//! Ways to draw pictures, and to compare them.

pub use crate::device::with_gpu;
use snowcity::glam::{DVec2, DVec3};
use snowcity::scene::Projection;
use snowcity::{Camera, Image, Optimizations, Raster, RenderOptions, Renderer, Scene, Shading, Show};
use std::path::Path;

pub const RASTERISERS: [Raster; 2] = [Raster::Compute, Raster::Hardware];

pub fn with_renderer<T>(scene: Scene, options: RenderOptions, test: impl FnOnce(&mut Renderer) -> T) -> T {
    with_gpu(|gpu| test(&mut Renderer::new(gpu, scene, options).unwrap()))
}

/// A small picture, with every optimisation on.
pub fn shaded(shading: Shading) -> RenderOptions {
    RenderOptions { size: [160, 120], shading, samples: 1, ..Default::default() }
}

pub fn showing(show: Show) -> RenderOptions {
    RenderOptions { show, ..shaded(Shading::Unlit) }
}

pub fn exact(options: RenderOptions) -> RenderOptions {
    RenderOptions { optimizations: Optimizations::EXACT, ..options }
}

pub fn change_options(renderer: &mut Renderer, change: impl FnOnce(&mut RenderOptions)) {
    let mut options = renderer.options().clone();
    change(&mut options);
    renderer.set_options(options).unwrap();
}

pub fn still(renderer: &mut Renderer, camera: &Camera) -> Image {
    renderer.render(camera, 0.0).unwrap()
}

/// One real-time frame, which builds on those before.
pub fn next_frame(renderer: &mut Renderer, camera: &Camera) -> Image {
    renderer.draw(camera, 0.0).unwrap();
    renderer.read_image().unwrap()
}

pub fn with_lens(camera: Camera, fov: f64) -> Camera {
    Camera { projection: Projection::Perspective { fov }, ..camera }
}

pub fn orthographic(camera: Camera, half_height: f64) -> Camera {
    Camera { projection: Projection::Orthographic { half_height }, ..camera }
}

/// Where an absolute position lies in a picture, in pixels from its top left.
pub fn project(camera: &Camera, image: &Image, point: DVec3) -> DVec2 {
    let seen = camera.rotation.inverse() * (point - camera.eye);
    let half_height = match camera.projection {
        Projection::Perspective { fov } => (fov / 2.0).to_radians().tan() * -seen.z,
        Projection::Orthographic { half_height } => half_height,
    };
    let size = DVec2::new(image.width().into(), image.height().into());
    (size + DVec2::new(seen.x, -seen.y) / half_height * size.y) / 2.0
}

pub fn rgb(image: &Image, x: u32, y: u32) -> DVec3 {
    DVec3::from_slice(&image[(x, y)].0.map(f64::from))
}

/// The pixel that shows an absolute position.
#[track_caller]
pub fn rgb_at(camera: &Camera, image: &Image, point: DVec3) -> DVec3 {
    let pixel = project(camera, image, point);
    assert!(pixel.min_element() >= 0.0, "{point} is out of view");
    rgb(image, pixel.x as u32, pixel.y as u32)
}

pub fn pixels(image: &Image) -> impl Iterator<Item = (u32, u32)> + use<> {
    let (width, height) = image.dimensions();
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    assert!(count > 0.0, "there is nothing to average");
    sum / count
}

/// The pixels in which some channel differs by more than `tolerance`.
pub fn differences(a: &Image, b: &Image, tolerance: f64) -> Vec<(u32, u32)> {
    assert_eq!(a.dimensions(), b.dimensions());
    pixels(a).filter(|&(x, y)| !rgb(a, x, y).abs_diff_eq(rgb(b, x, y), tolerance)).collect()
}

#[track_caller]
pub fn assert_same(a: &Image, b: &Image, what: &str) {
    assert_close(a, b, 0.0, 0, what);
}

#[track_caller]
pub fn assert_close(a: &Image, b: &Image, tolerance: f64, most_pixels: usize, what: &str) {
    let wrong = differences(a, b, tolerance);
    if let Some(&(x, y)) = wrong.get(most_pixels) {
        let (count, ours, theirs) = (wrong.len(), rgb(a, x, y), rgb(b, x, y));
        panic!("{what}: {count} pixels differ; ({x}, {y}) is {ours} and {theirs}; {}", keep(&[a, b]));
    }
}

/// Saves the pictures of a failing test, one above the other, and says where.
pub fn keep(images: &[&Image]) -> String {
    let (width, height) = images[0].dimensions();
    let bytes = images.iter().flat_map(|image| image.iter().copied()).collect();
    let name = std::thread::current().name().unwrap_or("picture").replace("::", "-");
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name + ".png");
    Image::from_raw(width, height * images.len() as u32, bytes).unwrap().save(&path).unwrap();
    format!("see {}", path.display())
}
