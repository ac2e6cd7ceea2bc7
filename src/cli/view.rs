//! `snowcity view`.

use crate::args::{CameraName, DeviceArgs, PictureArgs, SceneArgs, ViewArgs};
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
    scene: SceneArgs,
    #[command(flatten)]
    camera: CameraName,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let options = ViewerOptions {
        render: args.picture.options(),
        camera: args.view.free_camera()?.map_or_else(|| Start::Named(args.camera.name.clone()), Start::Free),
        time: args.view.time,
        vsync: !args.no_vsync,
        panel: !args.no_panel,
    };
    options.render.check()?;
    let recipe = Recipe { path: args.scene.path.clone(), sets: args.scene.overrides() };
    let device = GpuOptions { windowed: true, ..args.device.options() };
    let shown = session::with_gpu(&device, || Ok(()), |gpu, ()| viewer::open(gpu, recipe, options));
    // The window loads the scene. Without a device or a display, bad input is still reported first.
    if let Err(Error::Device(_)) = shown {
        args.scene.load()?.camera(args.camera.name.as_deref())?;
    }
    shown
}
