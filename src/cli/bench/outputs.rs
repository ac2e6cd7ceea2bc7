//! The files that a benchmark writes.

use super::report;
use crate::{render, session, terminal};
use snowcity::bench::{self, Case, Recording, Results};
use snowcity::{Camera, Error, Renderer, Result, output};
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

const LONGEST_NAME: usize = 48;

#[derive(clap::Args)]
#[command(next_help_heading = "Output (a FILE may be - for standard output)")]
pub struct Outputs {
    /// The result, which `compare` reads
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// A row for each frame
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// CPU and GPU tracks as Chrome trace JSON, for Perfetto
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// A chart of frame and pass times
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Each camera's picture before it turns, as DIR/CAMERA.png
    #[arg(long, value_name = "DIR")]
    png: Option<PathBuf>,
}

impl Outputs {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.json, &self.csv, &self.trace, &self.svg].into_iter().flatten()
    }

    /// Refuses outputs that clash or cannot be written, before anything is timed.
    pub fn check(&self) -> Result<()> {
        let mut seen = HashSet::new();
        if let Some(file) = self.files().find(|file| !seen.insert(std::path::absolute(file).ok())) {
            let options = "--json, --csv, --trace and --svg";
            return Err(Error::Input(format!("only one of {options} can be written to {}", file.display())));
        }
        if let Some(folder) = &self.png {
            output::create_folder(folder)?;
            output::check_writable(&folder.join("camera.png"))?;
        }
        self.files().try_for_each(|file| terminal::check_writable(file))
    }

    /// Prints the tables and writes the files. One that fails does not keep the others from being written.
    pub fn write(&self, results: &Results, recordings: &[Recording], started: Instant) -> Result<()> {
        let report = report::describe(results);
        let printed = if self.files().any(|file| terminal::is_stdout(file)) {
            terminal::print_aside(&report);
            Ok(())
        } else {
            terminal::print(|out| out.write_all(report.as_bytes()))
        };
        let write = |file: &Option<PathBuf>, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
            file.as_ref().map_or(Ok(()), |file| terminal::write_to(file, fill))
        };
        printed
            .and(write(&self.json, &|out| results.write(out)))
            .and(write(&self.csv, &|out| bench::write_csv(recordings, out)))
            .and(write(&self.trace, &|out| bench::write_trace(recordings, started, out)))
            .and(write(&self.svg, &|out| bench::write_svg(results, recordings, out)))
    }

    pub fn pictures(&self) -> Pictures<'_> {
        Pictures { folder: self.png.as_deref(), taken: HashSet::new() }
    }
}

/// Writes the pictures of `--png`, each under a name of its own.
pub struct Pictures<'a> {
    folder: Option<&'a Path>,
    taken: HashSet<String>,
}

impl Pictures<'_> {
    pub fn write(&mut self, renderer: &mut Renderer, camera: &Camera, time: f64, case: &Case) -> Result<()> {
        let Some(folder) = self.folder else { return Ok(()) };
        let file = folder.join(self.name(case) + ".png");
        session::protect_sources(renderer.scene(), [&file])?;
        output::write_png(&file, &render::still(renderer, camera, time)?)
    }

    /// Camera names come from users' files: they may be long, hold slashes, or differ only in case.
    fn name(&mut self, case: &Case) -> String {
        let short = Case { camera: case.camera.chars().take(LONGEST_NAME).collect(), ..case.clone() };
        let plain = short.label().replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
        let mut name = plain.clone();
        let mut copy = 1;
        while !self.taken.insert(name.to_lowercase()) {
            copy += 1;
            name = format!("{plain}-{copy}");
        }
        name
    }
}
