//! The `snowcity` command. It uses only the library's public API.

#![forbid(unsafe_code)]

mod args;
mod bake;
mod bench;
mod compare;
mod devices;
mod events;
mod export;
mod gpu;
mod info;
mod output_file;
mod picture;
mod render;
#[cfg(unix)]
mod signals;
mod spinner;
mod tables;
mod terminal;
mod values;
#[cfg(feature = "window")]
mod view;

use clap::{CommandFactory, Parser, Subcommand};
use snowcity::{Error, Result};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

const EXAMPLES: &str = "\
Examples:
  snowcity render -o city.png
  snowcity render town.glb -o town.png --set snow.depth=0.5
  snowcity view town.glb
  snowcity view helsinki.osm.pbf
  snowcity bake town.glb -o snow.glb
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
    /// Write the snow as closed meshes in a .glb, for other programs
    Bake(bake::Args),
    /// Write the scene, with its instances and cameras but without snow, as a .glb for other programs
    Export(export::Args),
    /// List what a scene holds; needs no GPU
    Info(info::Args),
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
    events::listen();
    run(command, started).unwrap_or_else(|error| {
        terminal::say("error", &error.to_string());
        exit_code(&error)
    })
}

fn exit_code(error: &Error) -> ExitCode {
    const BAD_INPUT: u8 = 2;
    const VALIDATION_MESSAGE: u8 = 3;
    match error {
        Error::Input(_) | Error::MemoryLimit(_) => BAD_INPUT.into(),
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
        Command::Bake(args) => bake::run(&args)?,
        Command::Export(args) => export::run(&args)?,
        Command::Info(args) => info::run(&args)?,
        Command::Devices => devices::run()?,
        Command::Headers { folder } => write_headers(&folder)?,
        Command::Completions { shell } => print_completions(shell)?,
    }
    Ok(ExitCode::SUCCESS)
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
