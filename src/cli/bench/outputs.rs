//! The files that a benchmark writes.

use super::report;
use crate::output_file::OutputFile;
use crate::terminal;
use snowcity::bench::{self, Case, Recording, Results};
use snowcity::{Result, output};
use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Instant;

/// How many characters of a camera's name go into a file's.
const MAX_NAME_LENGTH: usize = 48;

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

#[derive(Clone, Copy)]
enum Format {
    Json,
    Csv,
    Trace,
    Svg,
}

impl Outputs {
    fn requested(&self) -> impl Iterator<Item = (Format, OutputFile)> {
        let options = [
            (Format::Json, &self.json, bench::RESULT_FILE),
            (Format::Csv, &self.csv, bench::CSV_FILE),
            (Format::Trace, &self.trace, bench::TRACE_FILE),
            (Format::Svg, &self.svg, bench::SVG_FILE),
        ];
        options.into_iter().filter_map(|(format, path, kind)| {
            let path = path.clone()?;
            Some((format, OutputFile { path, kind }))
        })
    }

    /// Every file but the pictures.
    pub fn files(&self) -> impl Iterator<Item = OutputFile> {
        self.requested().map(|(_, file)| file)
    }

    /// Makes the pictures' folder, and refuses outputs that cannot be written.
    pub fn prepare(&self) -> Result<()> {
        if let Some(folder) = &self.png {
            output::create_folder(folder)?;
            output::check_writable(&folder.join("camera.png"))?;
        }
        self.files().try_for_each(|file| file.check_writable())
    }

    /// Prints the tables and writes the files. One that fails does not keep the others from being written.
    pub fn write(&self, results: &Results, recordings: &[Recording], started: Instant) -> Result<()> {
        let mut outcome = self.print_report(&report::describe(results));
        for (format, file) in self.requested() {
            let written = file.write(|writer| match format {
                Format::Json => results.write(writer),
                Format::Csv => bench::write_csv(recordings, writer),
                Format::Trace => bench::write_trace(recordings, started, writer),
                Format::Svg => bench::write_svg(results, recordings, writer),
            });
            outcome = outcome.and(written);
        }
        outcome
    }

    fn print_report(&self, report: &str) -> Result<()> {
        if self.files().any(|file| file.is_stdout()) {
            terminal::print_aside(report);
            return Ok(());
        }
        terminal::print(|out| out.write_all(report.as_bytes()))
    }

    /// `None` without `--png`.
    pub fn picture_names(&self) -> Option<PictureNames> {
        Some(PictureNames { folder: self.png.clone()?, taken: HashSet::new() })
    }
}

/// Gives each picture of `--png` a name of its own.
pub struct PictureNames {
    folder: PathBuf,
    taken: HashSet<String>,
}

impl PictureNames {
    /// Camera names come from users' files: they may be long, hold slashes, or differ only in case.
    pub fn file_for(&mut self, case: &Case) -> OutputFile {
        let camera = case.camera.chars().take(MAX_NAME_LENGTH).collect();
        let label = Case { camera, ..case.clone() }.label();
        let plain = label.replace(|character: char| !character.is_alphanumeric() && character != '_', "-");
        let mut name = plain.clone();
        let mut copy = 1;
        while !self.taken.insert(name.to_lowercase()) {
            copy += 1;
            name = format!("{plain}-{copy}");
        }
        OutputFile { path: self.folder.join(name + ".png"), kind: output::PNG }
    }
}
