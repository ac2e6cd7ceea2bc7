//! `snowcity render`.

use crate::args::ShotArgs;
use crate::{session, terminal, values};
use snowcity::scene::Image;
use snowcity::{Camera, Error, RenderOptions, Renderer, Result, output};
use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Instant;

const EXAMPLES: &str = "\
Examples:
  snowcity render -o city.png --camera street --set snow.depth=0.5
  snowcity render town.glb -o town.png --eye -40,25,60 --target 0,5,0
  snowcity render -o fly.png --camera flyover --frames 0..300
  ffmpeg -framerate 30 -i fly-%04d.png -pix_fmt yuv420p fly.mp4";

/// The most memory that frames waiting to be encoded may hold.
const ENCODING_BYTES: usize = 256 << 20;
const MOST_FRAMES: usize = 1_000_000;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The PNG file to write; - is standard output
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Anti-aliasing samples of a `full` image
    #[arg(long, value_name = "N", default_value_t = RenderOptions::default().samples)]
    #[arg(allow_negative_numbers = true)]
    samples: u32,
    /// Draw frames A to B-1, at --time + frame / fps, as OUT-0007.png
    #[arg(long, value_name = "A..B", value_parser = values::frame_range, allow_hyphen_values = true)]
    frames: Option<Range<u32>>,
    /// Frames a second of the sequence
    #[arg(long, value_parser = values::frame_rate, allow_negative_numbers = true, default_value_t = 30.0)]
    fps: f64,
    #[command(flatten)]
    shot: ShotArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let shot = &args.shot;
    let options = RenderOptions { samples: args.samples, ..shot.picture.options() };
    options.check()?;
    let free_camera = shot.view.free_camera()?;
    let files = args.files()?;
    // For a sequence, the second check refuses a folder: its frames would land beside it.
    files.iter().take(1).chain([&args.output]).try_for_each(|file| terminal::check_writable(file))?;

    let load = || {
        let scene = shot.scene.load()?;
        session::protect_sources(&scene, &files)?;
        let camera = free_camera
            .map_or_else(|| scene.camera_for(shot.camera.as_deref(), shot.picture.aspect()), Ok)?;
        Ok((scene, camera))
    };
    session::with_gpu(&shot.device.options(), load, |gpu, (scene, camera)| {
        let mut renderer = Renderer::new(gpu, scene, options.clone())?;
        if let Some(frames) = args.frames.clone() {
            let times = frames.map(|frame| shot.view.time + f64::from(frame) / args.fps);
            return write_sequence(&mut renderer, &camera, times, &files);
        }
        let image = still(&mut renderer, &camera, shot.view.time)?;
        terminal::write_to(&args.output, |writer| output::encode_png(&image, writer))
    })
}

impl Args {
    /// Every file that will be written.
    fn files(&self) -> Result<Vec<PathBuf>> {
        session::require_extension(&self.output, "png")?;
        match self.frames.clone() {
            None => Ok(vec![self.output.clone()]),
            Some(_) if terminal::is_stdout(&self.output) => {
                Err(Error::Input("--frames writes one file a frame, so --output cannot be -".into()))
            }
            Some(frames) if frames.len() > MOST_FRAMES => {
                Err(Error::Input(format!("--frames: a sequence has at most {MOST_FRAMES} frames")))
            }
            Some(frames) => Ok(frames.map(|frame| numbered(&self.output, frame)).collect()),
        }
    }
}

fn numbered(output: &Path, frame: u32) -> PathBuf {
    let mut name = output.with_extension("").into_os_string();
    name.push(format!("-{frame:04}.png"));
    name.into()
}

/// The picture from where `camera` is at `time`.
pub fn still(renderer: &mut Renderer, camera: &Camera, time: f64) -> Result<Image> {
    let camera = renderer.scene().camera_at(camera, time);
    renderer.render(&camera, time)
}

/// Draws on this thread while earlier frames are encoded on others.
fn write_sequence(
    renderer: &mut Renderer,
    camera: &Camera,
    times: impl Iterator<Item = f64>,
    files: &[PathBuf],
) -> Result<()> {
    let started = Instant::now();
    let progress = terminal::progress_bar(files.len() as u64);
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let mut encoders = VecDeque::new();
        for (time, file) in times.zip(files) {
            let image = still(renderer, camera, time)?;
            let most_encoders = (ENCODING_BYTES / image.len()).clamp(1, cores);
            if encoders.len() >= most_encoders {
                encoders.pop_front().map_or(Ok(()), session::join)?;
            }
            encoders.push_back(scope.spawn(move || output::write_png(file, &image)));
            progress.inc(1);
        }
        encoders.into_iter().try_for_each(session::join)
    })?;
    progress.finish_and_clear();
    let (count, seconds) = (files.len(), started.elapsed().as_secs_f64());
    let rate = count as f64 / seconds;
    terminal::print_aside(&format!("wrote {count} frames in {seconds:.1} s, {rate:.1} a second\n"));
    Ok(())
}
