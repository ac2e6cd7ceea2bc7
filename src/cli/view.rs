//! `snowcity view`.

use crate::args::DrawArgs;
use crate::gpu;
use snowcity::scene::Recipe;
use snowcity::viewer::{self, Start, ViewerOptions};
use snowcity::{Error, GpuOptions, Result};

const EXAMPLES: &str = "\
Examples:
  snowcity view
  snowcity view town.toml --camera square --size 1920x1080

Drag to orbit, scroll to zoom, W A S D to fly. B takes a brush that clears the snow.
H hides the panel, and Escape closes the window.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("size", |size| size.default_value("1280x720")))]
pub struct Args {
    /// Draw as fast as the device can, without waiting for the display
    #[arg(long)]
    no_vsync: bool,
    /// Start with the panel hidden
    #[arg(long)]
    no_panel: bool,
    #[command(flatten)]
    draw: DrawArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let draw = &args.draw;
    let camera = match draw.view.free_camera()? {
        Some(camera) => Start::Free(camera),
        None => Start::Named(draw.camera.clone()),
    };
    let options = ViewerOptions {
        render: draw.picture.options(),
        quality: draw.picture.quality,
        camera,
        time: draw.view.time,
        vsync: !args.no_vsync,
        panel: !args.no_panel,
    };
    let recipe = Recipe { path: draw.scene.path.clone(), sets: draw.scene.overrides(), ..Recipe::default() };
    let device = GpuOptions { windowed: true, ..draw.device.options() };
    let shown = gpu::with_gpu_once(&device, || Ok(()), |gpu, ()| viewer::open(gpu, recipe, options));
    // The window loads the scene. Without a device or a display, bad input is still reported first.
    if let Err(Error::Device(_)) = shown {
        draw.scene.load()?.camera(draw.camera.as_deref())?;
    }
    shown
}
