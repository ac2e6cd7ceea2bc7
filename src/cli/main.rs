//! The `snowcity` command. It uses only the library's public API.

#![forbid(unsafe_code)]

mod args;
mod bench;
mod compare;
mod devices;
mod gpu;
mod output_file;
mod picture;
mod render;
#[cfg(unix)]
mod signals;
mod tables;
mod terminal;
mod values;
#[cfg(feature = "window")]
mod view;

use args::SceneArgs;
use clap::{CommandFactory, Parser, Subcommand};
use output_file::OutputFile;
use snowcity::{Error, Result, output};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

const EXAMPLES: &str = "\
Examples:
  snowcity render -o city.png
  snowcity render town.glb -o town.png --set snow.depth=0.5
  snowcity view town.glb
  snowcity bench --buildings 1000000 --json new.json
  snowcity compare old.json new.json

Exit status: 0 success, 2 bad arguments or input, 3 a validation message, 1 anything else.";

/// Puts snow on whole cities, with Vulkan.
#[derive(Parser)]
#[command(name = "snowcity", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Draw one image, or a sequence, as PNG or OpenEXR
    Render(render::Args),
    /// Time frames, with GPU timestamps for each pass
    Bench(bench::Args),
    /// Open a window, to look around and tune the snow
    #[cfg(feature = "window")]
    View(view::Args),
    /// Show two benchmark results side by side, and fail on a regression
    Compare(compare::Args),
    /// Write the scene, with its instances and cameras, as a .glb for other programs
    #[command(after_help = "Example:\n  snowcity export --buildings 100000 -o city.glb")]
    Export {
        /// The .glb file to write
        #[arg(short, long, value_name = "OUT.glb")]
        output: PathBuf,
        /// Let models embed files from this folder too, not only from their own and the scene file's; repeatable
        #[arg(long, value_name = "DIR")]
        allow_folder: Vec<PathBuf>,
        #[command(flatten)]
        scene: SceneArgs,
    },
    /// List the Vulkan devices, and say why one is unusable
    Devices,
    /// Write the GLSL headers, to use the snow formulas in your own shaders or renderer
    Headers {
        /// The folder to write them to
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(snowcity completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let started = Instant::now();
    #[cfg(unix)]
    signals::defer_during_writes();
    let command = Cli::parse().command;
    terminal::show_warnings();
    run(command, started).unwrap_or_else(|error| {
        terminal::say("error", &error.to_string());
        exit_code(&error)
    })
}

fn exit_code(error: &Error) -> ExitCode {
    const BAD_INPUT: u8 = 2;
    const VALIDATION_MESSAGE: u8 = 3;
    match error {
        Error::Input(_) => BAD_INPUT.into(),
        Error::Validation(_) => VALIDATION_MESSAGE.into(),
        _ => ExitCode::FAILURE,
    }
}

fn run(command: Command, started: Instant) -> Result<ExitCode> {
    match command {
        Command::Render(args) => render::run(&args)?,
        Command::Bench(args) => bench::run(&args, started)?,
        #[cfg(feature = "window")]
        Command::View(args) => view::run(&args)?,
        Command::Compare(args) => return compare::run(&args),
        Command::Export { output, allow_folder, scene } => export(&scene, &output, &allow_folder)?,
        Command::Devices => devices::run()?,
        Command::Headers { folder } => write_headers(&folder)?,
        Command::Completions { shell } => print_completions(shell)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn export(scene: &SceneArgs, path: &Path, allowed_folders: &[PathBuf]) -> Result<()> {
    output_file::check_extension(path, &["glb"])?;
    output::check_writable(path)?;
    let mut scene = scene.load()?;
    for folder in allowed_folders {
        scene.allow_folder(folder)?;
    }
    let with_option =
        |error| snowcity::Error::Input(format!("{error}; if you trust the model, add --allow-folder DIR"));
    scene.check_outside_files().map_err(with_option)?;
    let file = OutputFile { path: path.into(), kind: output::GLB };
    output_file::check_nothing_is_lost(&scene, [&file])?;
    scene.export(path)
}

fn write_headers(folder: &Path) -> Result<()> {
    let files = snowcity::write_headers(folder)?;
    terminal::print(|out| files.iter().try_for_each(|file| writeln!(out, "{}", file.display())))
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    // clap_complete panics when a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "snowcity", &mut script);
    terminal::print(|out| out.write_all(&script))
}
