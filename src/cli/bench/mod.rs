//! `snowcity bench`.

mod outputs;
mod report;
mod sweep;

use crate::args::{DeviceArgs, PictureArgs, SceneArgs, ViewArgs};
use crate::output_file::{self, OutputFile};
use crate::picture::{Format, Picture};
use crate::{gpu, terminal};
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

const MAX_FRAMES: i64 = 1_000_000;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Timed frames for each camera [default: 500, or what fits in five seconds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_FRAMES))]
    #[arg(allow_negative_numbers = true)]
    frames: Option<u32>,
    /// Frames drawn before those [default: half a second of them]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=MAX_FRAMES))]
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

/// A scene, and what to draw in it.
struct Workload {
    scene: Scene,
    runs: Vec<PlannedRun>,
    pictures: Vec<PlannedPicture>,
}

struct PlannedRun {
    case: Case,
    /// `None` is the scene's own.
    snow: Option<SnowModel>,
    route: Route,
}

struct PlannedPicture {
    file: OutputFile,
    snow: Option<SnowModel>,
    camera: Camera,
}

pub fn run(args: &Args, started: Instant) -> Result<()> {
    args.view.free_camera()?;
    args.outputs.prepare()?;
    let (first_city, other_cities) = args.sweep.cities();
    let load_first = || args.load(first_city);
    gpu::with_gpu(&args.device.options(), load_first, |gpu, first| {
        let run_count = (1 + other_cities.len()) * first.runs.len();
        let progress = terminal::progress_bar(run_count as u64);
        let mut recordings = Vec::new();
        let mut results = args.time_workload(gpu, first, &mut recordings, &progress)?;
        for &buildings in &other_cities {
            // A long load shows a line of its own.
            let workload = progress.suspend(|| args.load(Some(buildings)))?;
            results = args.time_workload(gpu, workload, &mut recordings, &progress)?;
        }
        progress.finish_and_clear();

        results.scene = args.scene.path.as_ref().map(|path| path.display().to_string());
        results.stress = Some(args.stress());
        results.runs = recordings.iter().map(Recording::summary).collect();
        if let Some(first) = recordings.first() {
            results.load_s = (first.first_finished - started).as_secs_f64();
        }
        args.outputs.write(&results, &recordings, started)
    })
}

impl Args {
    fn stress(&self) -> Stress {
        Stress { turn_weather: self.turn_weather, moved_instances: self.moved.unwrap_or(0) }
    }

    /// `buildings` is the city's size in a sweep over sizes.
    fn load(&self, buildings: Option<u64>) -> Result<Workload> {
        let mut scene_args = self.scene.clone();
        scene_args.buildings = buildings.or(self.scene.buildings);
        let scene = scene_args.load()?;
        self.stress().check(&scene).map_err(|error| terminal::blame("--move", error))?;
        let runs = self.plan_runs(self.choose_cameras(&scene)?, buildings);
        let pictures = self.plan_pictures(&runs);

        let mut files: Vec<OutputFile> = self.outputs.files().collect();
        files.extend(pictures.iter().map(|picture| picture.file.clone()));
        output_file::check_nothing_is_lost(&scene, &files)?;
        Ok(Workload { scene, runs, pictures })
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
        let mut names = Vec::new();
        for list in &self.cameras {
            // A name may itself hold a comma, so it is tried whole first.
            if scene.camera(Some(list)).is_ok() {
                names.push(list.as_str());
            } else {
                names.extend(list.split(','));
            }
        }
        names.into_iter().map(|name| camera(Some(name))).collect()
    }

    /// A run for each snow model and route.
    fn plan_runs(&self, cameras: Vec<Camera>, buildings: Option<u64>) -> Vec<PlannedRun> {
        let routes: Vec<Route> = if self.fast_camera {
            vec![Route::Fast(cameras)]
        } else {
            cameras.into_iter().map(Route::Steady).collect()
        };
        let mut runs = Vec::new();
        for snow in self.sweep.models() {
            for route in &routes {
                let snow_name = snow.map(|model| model.name().into());
                let case = Case { camera: route.name().into(), buildings, snow: snow_name };
                runs.push(PlannedRun { case, snow, route: route.clone() });
            }
        }
        runs
    }

    /// With `--png`, a picture for each camera of each run.
    fn plan_pictures(&self, runs: &[PlannedRun]) -> Vec<PlannedPicture> {
        let Some(mut names) = self.outputs.picture_names() else { return Vec::new() };
        let mut pictures = Vec::new();
        for run in runs {
            for camera in run.route.cameras() {
                let camera_name = Route::Steady(camera.clone()).name().into();
                let file = names.file_for(&Case { camera: camera_name, ..run.case.clone() });
                pictures.push(PlannedPicture { file, snow: run.snow, camera: camera.clone() });
            }
        }
        pictures
    }

    /// Adds a recording for each run of `workload`, writes its pictures, and describes its scene.
    fn time_workload(
        &self,
        gpu: &Gpu,
        workload: Workload,
        recordings: &mut Vec<Recording>,
        progress: &ProgressBar,
    ) -> Result<Results> {
        let plan =
            Plan { frames: self.frames, warmup: self.warmup, time: self.view.time, stress: self.stress() };
        let options = self.picture.options().at_quality(self.picture.quality);
        let mut renderer = Renderer::new(gpu, workload.scene, options)?;
        for run in workload.runs {
            progress.set_message(run.case.label());
            choose_snow(&mut renderer, run.snow);
            let recording = measure(&mut renderer, &run.route, &plan)?;
            recordings.push(Recording { case: run.case, ..recording });
            progress.inc(1);
        }
        // Pictures come last, so that they add nothing to the load time or the memory reported.
        let results = Results::describe(gpu, &renderer);
        for planned in workload.pictures {
            progress.set_message("pictures");
            choose_snow(&mut renderer, planned.snow);
            let picture = Picture::draw(&mut renderer, &planned.camera, plan.time, Format::Png)?;
            planned.file.write(|writer| picture.encode(writer))?;
        }
        Ok(results)
    }
}

fn choose_snow(renderer: &mut Renderer, model: Option<SnowModel>) {
    if let Some(model) = model {
        renderer.settings_mut().snow.model = model;
    }
}
