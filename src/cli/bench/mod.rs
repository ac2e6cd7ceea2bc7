//! `snowcity bench`.

mod outputs;
mod report;
mod sweep;

use crate::args::{DeviceArgs, PictureArgs, SceneArgs, ViewArgs};
use crate::{session, terminal};
use indicatif::ProgressBar;
use outputs::Outputs;
use snowcity::bench::{Case, Plan, Recording, Results, Route, Stress, measure};
use snowcity::{Camera, Gpu, Renderer, Result, Scene, SnowModel};
use std::time::Instant;
use sweep::Sweep;

const EXAMPLES: &str = "\
Examples:
  snowcity bench
  snowcity bench city.glb --shading unlit --set snow.model=noise --json result.json
  snowcity bench --buildings 1000000 --camera aerial --turn-weather --trace trace.json
  snowcity bench --sweep --camera skyline --svg sweep.svg";

const MOST_FRAMES: i64 = 1_000_000;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Timed frames for each camera [default: 500, or what fits in five seconds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MOST_FRAMES))]
    #[arg(allow_negative_numbers = true)]
    frames: Option<u32>,
    /// Frames drawn before those [default: half a second of them]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=MOST_FRAMES))]
    #[arg(allow_negative_numbers = true)]
    warmup: Option<u32>,
    /// Turn the sun and the snow's direction in every frame
    #[arg(long, help_heading = "Stress")]
    turn_weather: bool,
    /// Time one run of fast motion, with cuts among the cameras
    #[arg(long, help_heading = "Stress")]
    fast_camera: bool,
    /// Move N instances in every frame
    #[arg(long = "move", value_name = "N", help_heading = "Stress", allow_negative_numbers = true)]
    moved: Option<usize>,
    #[command(flatten)]
    scene: SceneArgs,
    /// Cameras of the scene; repeatable, or separated by commas [default: all]
    #[arg(long = "camera", value_name = "NAME", conflicts_with = "eye", help_heading = "Camera")]
    cameras: Vec<String>,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    sweep: Sweep,
    #[command(flatten)]
    device: DeviceArgs,
}

/// A scene, and the routes to time in it.
struct Stage {
    buildings: Option<u64>,
    scene: Scene,
    routes: Vec<Route>,
}

pub fn run(args: &Args, started: Instant) -> Result<()> {
    args.picture.options().check()?;
    args.view.free_camera()?;
    args.outputs.check()?;
    let (first_city, other_cities) = args.sweep.cities();
    session::with_gpu(
        &args.device.options(),
        || args.load(first_city),
        |gpu, first| {
            let cases = (1 + other_cities.len()) * args.sweep.models().len() * first.routes.len();
            let progress = terminal::progress_bar(cases as u64);
            let mut recordings = Vec::new();
            let mut results = args.time_stage(gpu, first, &mut recordings, &progress)?;
            for &buildings in &other_cities {
                progress.set_message(format!("loading {buildings} buildings"));
                results = args.time_stage(gpu, args.load(Some(buildings))?, &mut recordings, &progress)?;
            }
            progress.finish_and_clear();

            results.scene = args.scene.path.as_ref().map(|path| path.display().to_string());
            results.stress = Some(args.stress());
            results.load_s =
                recordings.first().map_or(0.0, |first| (first.first_finished - started).as_secs_f64());
            results.runs = recordings.iter().map(Recording::summary).collect();
            args.outputs.write(&results, &recordings, started)
        },
    )
}

impl Args {
    fn stress(&self) -> Stress {
        Stress { turn_weather: self.turn_weather, moved_instances: self.moved.unwrap_or(0) }
    }

    fn load(&self, buildings: Option<u64>) -> Result<Stage> {
        let scene =
            SceneArgs { buildings: buildings.or(self.scene.buildings), ..self.scene.clone() }.load()?;
        session::protect_sources(&scene, self.outputs.files())?;
        self.stress().check(&scene)?;
        let cameras = self.choose_cameras(&scene)?;
        let routes = match self.fast_camera {
            true => vec![Route::Fast(cameras)],
            false => cameras.into_iter().map(Route::Steady).collect(),
        };
        Ok(Stage { buildings, scene, routes })
    }

    fn choose_cameras(&self, scene: &Scene) -> Result<Vec<Camera>> {
        if let Some(free) = self.view.free_camera()? {
            return Ok(vec![free]);
        }
        let camera = |name| scene.camera_for(name, self.picture.aspect());
        if self.cameras.is_empty() && scene.cameras.is_empty() {
            return Ok(vec![camera(None)?]);
        }
        if self.cameras.is_empty() {
            return Ok(scene.cameras.clone());
        }
        // A name may itself hold a comma, so it is tried whole first.
        let is_camera = |name: &str| scene.camera(Some(name)).is_ok();
        let names = self.cameras.iter().flat_map(|list| match is_camera(list) {
            true => vec![list.as_str()],
            false => list.split(',').collect(),
        });
        names.map(Some).map(camera).collect()
    }

    /// Times every snow model and route of `stage`, and describes it.
    fn time_stage(
        &self,
        gpu: &Gpu,
        Stage { buildings, scene, routes }: Stage,
        recordings: &mut Vec<Recording>,
        progress: &ProgressBar,
    ) -> Result<Results> {
        let plan =
            Plan { frames: self.frames, warmup: self.warmup, time: self.view.time, stress: self.stress() };
        let mut renderer = Renderer::new(gpu, scene, self.picture.options())?;
        let models = self.sweep.models();
        let cases = || models.iter().flat_map(|&model| routes.iter().map(move |route| (model, route)));
        let enter = |renderer: &mut Renderer, model: Option<SnowModel>, camera: &str| {
            if let Some(model) = model {
                renderer.settings_mut().snow.model = model;
            }
            let snow = model.map(|model| model.name().into());
            let case = Case { camera: camera.into(), buildings, snow };
            progress.set_message(case.label());
            case
        };
        for (model, route) in cases() {
            let case = enter(&mut renderer, model, route.name());
            recordings.push(Recording { case, ..measure(&mut renderer, route, &plan)? });
            progress.inc(1);
        }
        // Pictures come last, so that they add nothing to the load time or the memory reported.
        let results = Results::describe(gpu, &renderer);
        let mut pictures = self.outputs.pictures();
        for (model, route) in cases() {
            for camera in route.cameras() {
                let case = enter(&mut renderer, model, Route::Steady(camera.clone()).name());
                pictures.write(&mut renderer, camera, plan.time, &case)?;
            }
        }
        Ok(results)
    }
}
