//! Timed frames as Chrome trace JSON, which Perfetto opens.

use super::Recording;
use super::recording::milliseconds;
use serde_json::{Value, json};
use std::io::{self, Write};
use std::time::Instant;

#[derive(Clone, Copy)]
enum Track {
    Runs = 1,
    Cpu,
    GpuFrames,
    GpuPasses,
}

/// Writes tracks for the runs, the CPU, and the GPU's frames and passes, with time zero at `origin`.
///
/// Without calibrated timestamps, a GPU frame is placed where it could first have begun.
pub fn write_trace(recordings: &[Recording], origin: Instant, writer: &mut dyn Write) -> io::Result<()> {
    let mut gpu_times = recordings.iter().flat_map(|run| &run.frames).flat_map(|frame| &frame.report.gpu);
    let caveat = if gpu_times.all(|times| times.started.is_some()) { "" } else { " (start estimated)" };
    let process = json!({ "name": "process_name", "ph": "M", "pid": 1, "args": { "name": "snowcity" } });
    write!(writer, "{{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{process}")?;
    let mut emit = |event: Value| write!(writer, ",\n{event}");
    for (track, name) in [
        (Track::Runs, "Runs".to_owned()),
        (Track::Cpu, "CPU".to_owned()),
        (Track::GpuFrames, format!("GPU frames{caveat}")),
        (Track::GpuPasses, format!("GPU passes{caveat}")),
    ] {
        emit(
            json!({ "name": "thread_name", "ph": "M", "pid": 1, "tid": track as u8, "args": { "name": name } }),
        )?;
    }

    let since_origin = |instant: Instant| milliseconds(instant - origin);
    let mut gpu_idle = 0.0_f64;
    for Recording { case, frames, .. } in recordings {
        if let (Some(first), Some(last)) = (frames.first(), frames.last()) {
            let (start, end) = (since_origin(first.report.started), since_origin(last.report.finished));
            emit(span(Track::Runs, &case.label(), start, end - start, json!({ "frames": frames.len() })))?;
        }
        for (number, frame) in frames.iter().enumerate() {
            let report = &frame.report;
            let (recorded, cpu_ms) = (since_origin(report.started), milliseconds(report.cpu));
            emit(span(Track::Cpu, "record and submit", recorded, cpu_ms, json!({ "frame": number })))?;
            let Some(gpu) = &report.gpu else { continue };
            let start = gpu.started.map_or(gpu_idle.max(recorded + cpu_ms), since_origin);
            gpu_idle = start + gpu.total_ms;
            let details = json!({ "frame": number, "survivors": report.counts });
            emit(span(Track::GpuFrames, "frame", start, gpu.total_ms, details))?;
            for pass in &gpu.passes {
                emit(span(
                    Track::GpuPasses,
                    pass.name,
                    start + pass.start_ms,
                    pass.ms,
                    json!({ "frame": number }),
                ))?;
            }
        }
    }
    writeln!(writer, "\n]}}")
}

fn span(track: Track, name: &str, start_ms: f64, ms: f64, args: Value) -> Value {
    // Both ends round to nanoseconds alike, or spans that touch would overlap and Perfetto would drop one.
    let [start, end] = [start_ms, start_ms + ms].map(|ms| (ms * 1e6).round());
    let (ts, dur) = (start / 1e3, (end - start) / 1e3);
    json!({ "name": name, "ph": "X", "pid": 1, "tid": track as u8, "ts": ts, "dur": dur, "args": args })
}
