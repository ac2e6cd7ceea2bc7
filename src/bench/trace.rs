//! Timed frames as Chrome trace JSON, which Perfetto opens.

use super::recording::{Frame, Recording};
use super::stat::milliseconds;
use crate::output::{FileKind, head};
use serde_json::{Value, json};
use std::io::{self, Write};
use std::time::Instant;

/// What [`write_trace`] writes.
pub const TRACE_FILE: FileKind = FileKind::new("a benchmark's trace", |file| {
    let head = head(file);
    let text = String::from_utf8_lossy(&head);
    text.starts_with(OPENING) && text.contains(r#"{"name":"snowcity"}"#)
});

const OPENING: &str = r#"{"displayTimeUnit":"ms","traceEvents":["#;
const PROCESS_ID: u32 = 1;
const NANOSECONDS_PER_MILLISECOND: f64 = 1e6;
const NANOSECONDS_PER_MICROSECOND: f64 = 1e3;

/// Each is a thread to the trace's viewer.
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
    let process =
        json!({ "name": "process_name", "ph": "M", "pid": PROCESS_ID, "args": { "name": "snowcity" } });
    write!(writer, "{OPENING}\n{process}")?;

    let frames = recordings.iter().flat_map(|recording| &recording.frames);
    let is_calibrated = frames.flat_map(|frame| &frame.report.gpu).all(|times| times.started.is_some());
    let caveat = if is_calibrated { "" } else { " (start estimated)" };
    let mut trace = Trace { writer, origin, gpu_idle_ms: 0.0 };
    trace.name_track(Track::Runs, "Runs")?;
    trace.name_track(Track::Cpu, "CPU")?;
    trace.name_track(Track::GpuFrames, &format!("GPU frames{caveat}"))?;
    trace.name_track(Track::GpuPasses, &format!("GPU passes{caveat}"))?;
    for recording in recordings {
        trace.run(recording)?;
    }
    writeln!(writer, "\n]}}")
}

struct Trace<'a> {
    writer: &'a mut dyn Write,
    origin: Instant,
    /// When the GPU finished the last frame written.
    gpu_idle_ms: f64,
}

impl Trace<'_> {
    fn run(&mut self, recording: &Recording) -> io::Result<()> {
        let frames = &recording.frames;
        if let Some((first, last)) = frames.first().zip(frames.last()) {
            let start_ms = self.since_origin(first.report.started);
            let end_ms = self.since_origin(last.report.finished);
            let details = json!({ "frames": frames.len() });
            self.span(Track::Runs, &recording.case.label(), start_ms, end_ms - start_ms, details)?;
        }
        frames.iter().enumerate().try_for_each(|(number, frame)| self.frame(number, frame))
    }

    fn frame(&mut self, number: usize, frame: &Frame) -> io::Result<()> {
        let report = &frame.report;
        let cpu_start_ms = self.since_origin(report.started);
        let cpu_ms = milliseconds(report.cpu);
        self.span(Track::Cpu, "record and submit", cpu_start_ms, cpu_ms, json!({ "frame": number }))?;

        let Some(gpu) = &report.gpu else { return Ok(()) };
        let start_ms = match gpu.started {
            Some(started) => self.since_origin(started),
            None => self.gpu_idle_ms.max(cpu_start_ms + cpu_ms),
        };
        self.gpu_idle_ms = start_ms + gpu.total_ms;
        let details = json!({ "frame": number, "survivors": report.counts });
        self.span(Track::GpuFrames, "frame", start_ms, gpu.total_ms, details)?;
        for pass in &gpu.passes {
            let details = json!({ "frame": number });
            self.span(Track::GpuPasses, pass.name, start_ms + pass.start_ms, pass.ms, details)?;
        }
        Ok(())
    }

    fn name_track(&mut self, track: Track, name: &str) -> io::Result<()> {
        self.event(track, json!({ "name": "thread_name", "ph": "M", "args": { "name": name } }))
    }

    fn span(&mut self, track: Track, name: &str, start_ms: f64, ms: f64, details: Value) -> io::Result<()> {
        // Both ends round to nanoseconds alike, or spans that touch would overlap and Perfetto would drop one.
        let start_ns = (start_ms * NANOSECONDS_PER_MILLISECOND).round();
        let end_ns = ((start_ms + ms) * NANOSECONDS_PER_MILLISECOND).round();
        let start_us = start_ns / NANOSECONDS_PER_MICROSECOND;
        let duration_us = (end_ns - start_ns) / NANOSECONDS_PER_MICROSECOND;
        self.event(
            track,
            json!({ "name": name, "ph": "X", "ts": start_us, "dur": duration_us, "args": details }),
        )
    }

    fn event(&mut self, track: Track, mut event: Value) -> io::Result<()> {
        event["pid"] = json!(PROCESS_ID);
        event["tid"] = json!(track as u8);
        write!(self.writer, ",\n{event}")
    }

    fn since_origin(&self, instant: Instant) -> f64 {
        milliseconds(instant - self.origin)
    }
}
