//! `snowcity bake`.

use crate::args::DeviceArgs;
use crate::export::{self, GlbArgs};
use crate::{gpu, terminal, values};
use snowcity::glam::DVec2;
use snowcity::{BakeOptions, BakedSnow, Error, RenderOptions, Renderer, Result, Scene};
use std::time::Instant;

const EXAMPLES: &str = "\
Examples:
  snowcity bake town.glb -o snow.glb --set snow.depth=0.5
  snowcity bake town.glb -o winter.glb --with-scene
  snowcity bake -o square.glb --area -50,-50,50,50 --detail 0.05";

const PROGRESS_STEPS: u64 = 100;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Also write the scene, as `export` does
    #[arg(long)]
    with_scene: bool,
    /// Only the snow between these two corners [default: all of it]
    #[arg(long, value_name = "X0,Z0,X1,Z1", value_parser = values::area, allow_hyphen_values = true)]
    area: Option<[DVec2; 2]>,
    /// How far the meshes may be from the drawn snow
    #[arg(long, value_name = "METRES", default_value_t = BakeOptions::default().detail)]
    #[arg(value_parser = values::detail, allow_negative_numbers = true)]
    detail: f32,
    /// The moment baked
    #[arg(long, value_name = "SECONDS", value_parser = values::finite, allow_hyphen_values = true, default_value_t = 0.0)]
    time: f64,
    #[command(flatten)]
    glb: GlbArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let started = Instant::now();
    let options = BakeOptions { area: args.area, detail: args.detail, time: args.time };
    args.glb.check_output()?;
    let load = || args.load(&options);
    gpu::with_gpu(&args.device.options(), load, |gpu, scene| {
        let mut renderer = gpu::new_renderer(gpu, scene, RenderOptions::default())?;
        let snow = bake(&mut renderer, &options)?;
        if args.with_scene {
            snow.save_with_scene(renderer.scene(), &args.glb.output)?;
        } else {
            snow.save(&args.glb.output)?;
        }
        match snow.triangle_count() {
            0 => {
                terminal::say("warning", "the file holds no snow: none lies there, or --detail is too coarse")
            }
            count => {
                let seconds = started.elapsed().as_secs_f64();
                terminal::print_aside(&format!("wrote {count} triangles of snow in {seconds:.1} s\n"));
            }
        }
        Ok(())
    })
}

impl Args {
    fn load(&self, options: &BakeOptions) -> Result<Scene> {
        let scene = self.glb.load()?;
        if self.with_scene {
            export::check_outside_files(&scene)?;
        }
        options.check(&scene).map_err(name_options)?;
        Ok(scene)
    }
}

fn bake(renderer: &mut Renderer, options: &BakeOptions) -> Result<BakedSnow> {
    let bar = terminal::progress_bar(PROGRESS_STEPS);
    let show = |done: f64| {
        bar.set_position((done * PROGRESS_STEPS as f64) as u64);
        Ok(())
    };
    renderer.bake_with_progress(options, show).map_err(name_options)
}

/// Gives the library's advice as options that can be pasted.
fn name_options(error: Error) -> Error {
    let Error::BakeTooLarge { cause, area: [min, max], detail } = error else { return error };
    let coarser = detail.map(|detail| format!(", or all of it with --detail {detail}")).unwrap_or_default();
    Error::Input(format!("{cause}; bake a part with --area {},{},{},{}{coarser}", min.x, min.y, max.x, max.y))
}
