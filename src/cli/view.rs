//! `snowcity view`.

use crate::args::ShotArgs;
use crate::session;
use snowcity::scene::Recipe;
use snowcity::viewer::{self, Start, ViewerOptions};
use snowcity::{Error, GpuOptions, Result};

const EXAMPLES: &str = "\
Examples:
  snowcity view
  snowcity view town.toml --camera square --size 1920x1080

Drag to orbit, scroll to zoom, W A S D to fly. H hides the panel, and Escape closes the window.";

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
    shot: ShotArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let shot = &args.shot;
    let options = ViewerOptions {
        render: shot.picture.options(),
        camera: shot.view.free_camera()?.map_or_else(|| Start::Named(shot.camera.clone()), Start::Free),
        time: shot.view.time,
        vsync: !args.no_vsync,
        panel: !args.no_panel,
    };
    options.render.check()?;
    let recipe = Recipe { path: shot.scene.path.clone(), sets: shot.scene.overrides() };
    let device = GpuOptions { windowed: true, ..shot.device.options() };
    let shown = session::with_gpu(&device, || Ok(()), |gpu, ()| viewer::open(gpu, recipe, options));
    // The window loads the scene. Without a device or a display, bad input is still reported first.
    if let Err(Error::Device(_)) = shown {
        shot.scene.load()?.camera(shot.camera.as_deref())?;
    }
    shown
}
