//! `snowcity render`.

use crate::args::DrawArgs;
use crate::output_file::{self, OutputFile};
use crate::picture::{Format, Picture};
use crate::{gpu, terminal, values};
use snowcity::{Camera, Error, RenderOptions, Renderer, Result, Scene};
use std::collections::VecDeque;
use std::ops::Range;
use std::path::PathBuf;
use std::thread;
use std::time::Instant;

const EXAMPLES: &str = "\
Examples:
  snowcity render -o city.png --camera street --set snow.depth=0.5
  snowcity render town.glb -o town.png --eye -40,25,60 --target 0,5,0
  snowcity render town.glb -o town.exr --transparent
  snowcity render -o fly.png --camera flyover --frames 0..300
  ffmpeg -framerate 30 -i fly-%04d.png -pix_fmt yuv420p fly.mp4";

/// The most memory that frames waiting to be encoded may hold.
const MAX_ENCODING_BYTES: usize = 256 << 20;
const MAX_FRAMES: usize = 1_000_000;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The .png to write, or an .exr for linear light, depth, normals and snow; - is a PNG on standard output
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Leave the sky out, and give a PNG alpha
    #[arg(long)]
    transparent: bool,
    /// Samples of light and anti-aliasing in a `full` image
    #[arg(long, value_name = "N", default_value_t = RenderOptions::default().samples)]
    #[arg(value_parser = values::samples, allow_negative_numbers = true)]
    samples: u32,
    /// Draw frames A to B-1, at --time + frame / fps, as OUT-0007.png
    #[arg(long, value_name = "A..B", value_parser = values::frame_range, allow_hyphen_values = true)]
    frames: Option<Range<u32>>,
    /// Frames a second of the sequence
    #[arg(long, value_parser = values::frame_rate, allow_negative_numbers = true, default_value_t = 30.0)]
    fps: f64,
    #[command(flatten)]
    draw: DrawArgs,
}

/// One picture to draw.
struct Frame {
    time: f64,
    file: OutputFile,
}

pub fn run(args: &Args) -> Result<()> {
    let full = args.draw.picture.options();
    // A still has the size that was asked for, at any quality.
    let effects = full.at_quality(args.draw.picture.quality).effects;
    let options = RenderOptions { samples: args.samples, transparent: args.transparent, effects, ..full };
    let free_camera = args.draw.view.free_camera()?;
    let frames = args.plan_frames()?;
    frames[0].file.check_writable()?;
    // For a sequence, this refuses a folder: the frames would land beside it.
    args.output_file().check_writable()?;

    let load = || args.load(free_camera.clone(), &frames);
    gpu::with_gpu(&args.draw.device.options(), load, |gpu, (scene, camera)| {
        let mut renderer = gpu::new_renderer(gpu, scene, options.clone())?;
        if args.frames.is_some() {
            return write_sequence(&mut renderer, &camera, &frames, args.format());
        }
        let picture = Picture::draw(&mut renderer, &camera, frames[0].time, args.format())?;
        frames[0].file.write(|writer| picture.encode(writer))
    })
}

impl Args {
    fn format(&self) -> Format {
        if output_file::has_extension(&self.output, "exr") {
            Format::Exr
        } else if self.transparent {
            Format::PngWithAlpha
        } else {
            Format::Png
        }
    }

    fn output_file(&self) -> OutputFile {
        OutputFile { path: self.output.clone(), kind: self.format().file_kind() }
    }

    /// The still, or each frame of the sequence. There is at least one.
    fn plan_frames(&self) -> Result<Vec<Frame>> {
        output_file::check_extension(&self.output, &["png", "exr"])?;
        let Some(numbers) = self.frames.clone() else {
            return Ok(vec![Frame { time: self.draw.view.time, file: self.output_file() }]);
        };
        if self.output_file().is_stdout() {
            return Err(Error::Input("--frames writes one file a frame, so --output cannot be -".into()));
        }
        if numbers.len() > MAX_FRAMES {
            return Err(Error::Input(format!("--frames: a sequence has at most {MAX_FRAMES} frames")));
        }
        Ok(numbers.map(|number| self.numbered_frame(number)).collect())
    }

    fn numbered_frame(&self, number: u32) -> Frame {
        let mut name = self.output.with_extension("").into_os_string();
        name.push(format!("-{number:04}.{}", self.format().extension()));
        Frame {
            time: self.draw.view.time + f64::from(number) / self.fps,
            file: OutputFile { path: name.into(), ..self.output_file() },
        }
    }

    fn load(&self, free_camera: Option<Camera>, frames: &[Frame]) -> Result<(Scene, Camera)> {
        let scene = self.draw.scene.load()?;
        let camera = match free_camera {
            Some(camera) => camera,
            None => scene.camera_for(self.draw.camera.as_deref(), self.draw.picture.aspect())?,
        };
        output_file::check_nothing_is_lost(&scene, frames.iter().map(|frame| &frame.file))?;
        Ok((scene, camera))
    }
}

/// Draws on this thread while earlier frames are encoded on others.
fn write_sequence(renderer: &mut Renderer, camera: &Camera, frames: &[Frame], format: Format) -> Result<()> {
    let started = Instant::now();
    let progress = terminal::progress_bar(frames.len() as u64);
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let mut encoders = VecDeque::new();
        for frame in frames {
            let picture = Picture::draw(renderer, camera, frame.time, format)?;
            let max_encoders = (MAX_ENCODING_BYTES / picture.bytes()).clamp(1, cores);
            if encoders.len() >= max_encoders
                && let Some(oldest) = encoders.pop_front()
            {
                gpu::join(oldest)?;
            }
            let encode = move || frame.file.write(|writer| picture.encode(writer));
            encoders.push_back(scope.spawn(encode));
            progress.inc(1);
        }
        encoders.into_iter().try_for_each(gpu::join)
    })?;
    progress.finish_and_clear();

    let count = frames.len();
    let seconds = started.elapsed().as_secs_f64();
    let rate = count as f64 / seconds;
    terminal::print_aside(&format!("wrote {count} frames in {seconds:.1} s, {rate:.1} a second\n"));
    Ok(())
}
