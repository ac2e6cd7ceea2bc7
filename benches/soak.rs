//! Looks for leaks over 10,000 frames with reloads and resizes, then over edits to a user's shader:
//! `cargo bench --bench soak [-- SCENE]`.

use snowcity::scene::Shader;
use snowcity::{Gpu, RenderOptions, Renderer, Scene, bench};
use std::path::Path;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SCENE_RELOADS: u32 = 100;
/// It takes this many for each thread's allocator to have seen a compilation.
const SHADER_RELOADS: u32 = 500;
const ROWS: u32 = 10;
const SIZES: [[u32; 2]; 4] = [[160, 90], [1, 1], [320, 200], [97, 131]];
const FRAMES_AT_EACH_SIZE: u32 = 25;
const MEBIBYTE: f64 = 1_048_576.0;

fn main() -> Result<()> {
    let path = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let open_scene = || path.as_ref().map_or_else(|| Scene::city(100, 1), Scene::open);
    let gpu = Gpu::new(&Default::default())?;
    let mut frames = 0;
    watch_memory("scene reloads", SCENE_RELOADS, &gpu, |_| {
        draw_at_each_size(&gpu, open_scene()?, &mut frames)
    })?;
    // This comes last, since compiling raises the peak and would hide any growth below it.
    if cfg!(feature = "compiler") {
        reload_shader(&gpu, open_scene()?)?;
    }
    Ok(())
}

/// Edits the shader of the scene's first material again and again, as someone with the window open does.
fn reload_shader(gpu: &Gpu, mut scene: Scene) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let shader = folder.path().join("edited.glsl");
    write_shader(&shader, 0)?;
    scene.materials.first_mut().ok_or("the scene has no material")?.shader = Shader::File(shader.clone());
    let camera = scene.camera(None)?;
    let mut renderer = Renderer::new(gpu, scene, RenderOptions { size: SIZES[0], ..Default::default() })?;
    watch_memory("shader reloads", SHADER_RELOADS, gpu, |reload| {
        write_shader(&shader, reload)?;
        renderer.reload_shaders()?;
        renderer.draw(&camera, 0.0)?;
        Ok(renderer.finish()?)
    })
}

fn write_shader(path: &Path, edit: u32) -> Result<()> {
    let surface = format!("void surface(SurfaceInput at, inout Surface s) {{ s.albedo /= 1.0 + {edit}.0; }}");
    Ok(std::fs::write(path, format!("#include \"snow.glsl\"\n{surface}\n"))?)
}

fn draw_at_each_size(gpu: &Gpu, scene: Scene, frames: &mut u32) -> Result<()> {
    let camera = scene.camera(None)?;
    let mut renderer = Renderer::new(gpu, scene, RenderOptions::default())?;
    for size in SIZES {
        renderer.set_options(RenderOptions { size, ..Default::default() })?;
        for _ in 0..FRAMES_AT_EACH_SIZE {
            renderer.draw(&camera, f64::from(*frames) / 60.0)?;
            *frames += 1;
        }
    }
    Ok(renderer.finish()?)
}

/// Prints a table of memory over many calls of `reload`, which is given its number.
fn watch_memory(
    title: &str,
    reloads: u32,
    gpu: &Gpu,
    mut reload: impl FnMut(u32) -> Result<()>,
) -> Result<()> {
    println!("{title:>14}   peak resident MiB   GPU MiB");
    for number in 1..=reloads {
        reload(number)?;
        if number % (reloads / ROWS) == 0 {
            let resident = bench::peak_resident_bytes().unwrap_or(f64::NAN) / MEBIBYTE;
            println!("{number:14} {resident:19.1} {:9.1}", gpu.memory_bytes() as f64 / MEBIBYTE);
        }
    }
    Ok(())
}
