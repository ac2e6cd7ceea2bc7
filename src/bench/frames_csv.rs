//! Every timed frame as a row of CSV.

use super::recording::{STAGES, distinct, milliseconds, survivors};
use super::{Frame, Recording};
use crate::output::printable;
use std::io::{self, Write};

/// Writes a row for each frame: its run, its times, its survivors and a column for each pass.
pub fn write_csv(recordings: &[Recording], writer: &mut dyn Write) -> io::Result<()> {
    let passes = distinct(recordings.iter().flat_map(|run| &run.frames).flat_map(Frame::pass_names));
    let columns = ["camera", "buildings", "snow", "frame", "frame_ms", "cpu_ms", "update_ms", "gpu_ms"];
    let header = columns.into_iter().chain(STAGES).map(String::from);
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(header.chain(passes.iter().map(|name| format!("pass_{}_ms", name.replace(' ', "_")))))?;

    let time = |ms: Option<f64>| ms.map(|ms| format!("{ms:.6}")).unwrap_or_default();
    for Recording { case, frames, .. } in recordings {
        let buildings = case.buildings.map(|count| count.to_string()).unwrap_or_default();
        let run = [as_text(&case.camera), buildings, as_text(case.snow.as_deref().unwrap_or_default())];
        for (number, frame) in frames.iter().enumerate() {
            let row = run.iter().cloned().chain([number.to_string()]);
            let row = row.chain(
                [frame.interval, frame.report.cpu, frame.update].map(milliseconds).map(Some).map(time),
            );
            let row = row.chain([time(frame.gpu_ms())]);
            let row = row.chain(survivors(&frame.report.counts).map(|count| count.to_string()));
            csv.write_record(row.chain(passes.iter().map(|name| time(frame.pass_ms(name)))))?;
        }
    }
    // The csv crate hides the kind of an I/O error, by which callers know a closed pipe.
    writer.write_all(&csv.into_inner().map_err(|error| error.into_error())?)
}

/// A leading apostrophe keeps a spreadsheet from running a name as a formula.
fn as_text(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", printable(name))
}
