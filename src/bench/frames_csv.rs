//! Every timed frame as a row of CSV.

use super::names::distinct;
use super::recording::{Frame, Recording, STAGES, survivors};
use super::results::Case;
use super::stat::milliseconds;
use crate::output::{FileKind, head, printable};
use std::io::{self, Write};

/// What [`write_csv`] writes.
pub const CSV_FILE: FileKind = FileKind::new("a benchmark's table of frames", |file| {
    head(file).starts_with(FIRST_COLUMNS.join(",").as_bytes())
});

const FIRST_COLUMNS: [&str; 8] =
    ["camera", "buildings", "snow", "frame", "frame_ms", "cpu_ms", "update_ms", "gpu_ms"];

/// Writes a row for each frame: its run, its times, its survivors and a column for each pass.
pub fn write_csv(recordings: &[Recording], writer: &mut dyn Write) -> io::Result<()> {
    let frames = recordings.iter().flat_map(|recording| &recording.frames);
    let passes = distinct(frames.flat_map(Frame::pass_names));
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(header(&passes))?;
    for recording in recordings {
        for (number, frame) in recording.frames.iter().enumerate() {
            csv.write_record(row(&recording.case, number, frame, &passes))?;
        }
    }
    // The csv crate hides the kind of an I/O error, by which callers know a closed pipe.
    writer.write_all(&csv.into_inner().map_err(|error| error.into_error())?)
}

fn header(passes: &[&str]) -> Vec<String> {
    let mut titles = FIRST_COLUMNS.map(String::from).to_vec();
    titles.extend(STAGES.map(String::from));
    titles.extend(passes.iter().map(|name| format!("pass_{}_ms", name.replace(' ', "_"))));
    titles
}

fn row(case: &Case, number: usize, frame: &Frame, passes: &[&str]) -> Vec<String> {
    let time = |ms: Option<f64>| ms.map(|ms| format!("{ms:.6}")).unwrap_or_default();
    let mut cells = vec![
        as_text(&case.camera),
        case.buildings.map(|count| count.to_string()).unwrap_or_default(),
        as_text(case.snow.as_deref().unwrap_or_default()),
        number.to_string(),
        time(Some(milliseconds(frame.interval))),
        time(Some(milliseconds(frame.report.cpu))),
        time(Some(milliseconds(frame.update))),
        time(frame.gpu_ms()),
    ];
    cells.extend(survivors(&frame.report.counts).map(|count| count.to_string()));
    cells.extend(passes.iter().map(|name| time(frame.pass_ms(name))));
    cells
}

/// A leading apostrophe keeps a spreadsheet from running a name as a formula.
fn as_text(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(name))
}
