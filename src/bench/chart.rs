//! An SVG chart: a bar of pass times for each run, and below them each run's frame times.

use super::recording::{Frame, Recording};
use super::results::{Results, Run};
use super::stat::milliseconds;
use crate::output::{FileKind, head, printable};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::io::{self, Write};

/// What [`write_svg`] writes.
pub const SVG_FILE: FileKind = FileKind::new("a benchmark's chart", |file| {
    let head = head(file);
    head.starts_with(b"<svg ") && String::from_utf8_lossy(&head).contains(BARS_CAPTION)
});

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

const BARS_CAPTION: &str = "Mean GPU time of each pass, ms";

const TITLE_FONT: (&str, u32) = ("sans-serif", 22);
const CAPTION_FONT: (&str, u32) = ("sans-serif", 18);
const TEXT_FONT: (&str, u32) = ("sans-serif", 15);
const AXIS_FONT: (&str, u32) = ("sans-serif", 14);

// The layout, in pixels.
const WIDTH: u32 = 1100;
const MARGIN: u32 = 12;
const TITLE_CORNER: (i32, i32) = (20, 15);
const TITLE_HEIGHT: u32 = 45;
const NOTE_HEIGHT: u32 = 20;
const LEGEND_WIDTH: u32 = 200;
const LEGEND_TOP: i32 = 40;
const LEGEND_ROW_HEIGHT: u32 = 18;
const SWATCH_SIDE: i32 = 12;
const LABEL_GAP: i32 = 8;
const BAR_HEIGHT: u32 = 34;
const BAR_LABEL_WIDTH: u32 = 210;
/// What the bars' caption, axis and margins take.
const BARS_FRAME_HEIGHT: u32 = 90;
const X_AXIS_HEIGHT: u32 = 25;
const Y_AXIS_WIDTH: u32 = 55;
const SERIES_HEIGHT: u32 = 220;

const SERIES_COLUMNS: usize = 2;
const Y_AXIS_LABELS: usize = 6;
const MAX_POINTS: usize = 1000;
/// Above and below a bar, as a share of its row.
const BAR_PADDING: f64 = 0.15;
/// An axis reaches this much farther than its largest value.
const HEADROOM: f64 = 1.05;
const MIN_AXIS_MS: f64 = 1e-3;

/// One of the times that are drawn frame by frame.
struct Line {
    name: &'static str,
    color: RGBColor,
    ms: fn(&Frame) -> Option<f64>,
}

const LINES: [Line; 3] = [
    Line { name: "frame", color: RGBColor(30, 30, 30), ms: |frame| Some(milliseconds(frame.interval)) },
    Line { name: "GPU", color: RGBColor(0, 114, 178), ms: Frame::gpu_ms },
    Line { name: "CPU", color: RGBColor(213, 94, 0), ms: |frame| Some(milliseconds(frame.report.cpu)) },
];

/// Charts `results` and the `recordings` that its runs summarise.
pub fn write_svg(results: &Results, recordings: &[Recording], writer: &mut dyn Write) -> io::Result<()> {
    let mut svg = String::new();
    draw(results, recordings, &mut svg).map_err(io::Error::other)?;
    writer.write_all(svg.as_bytes())
}

fn draw(results: &Results, recordings: &[Recording], svg: &mut String) -> Drawn {
    let passes = Run::pass_names(&results.runs);
    let heading_height = TITLE_HEIGHT + NOTE_HEIGHT * results.notes.len() as u32;
    let legend_height = LEGEND_ROW_HEIGHT * passes.len() as u32;
    let bars_height = BARS_FRAME_HEIGHT + legend_height.max(BAR_HEIGHT * results.runs.len() as u32);
    let series_rows = recordings.len().div_ceil(SERIES_COLUMNS).max(1);
    let height = heading_height + bars_height + SERIES_HEIGHT * series_rows as u32;

    let page = SVGBackend::with_string(svg, (WIDTH, height)).into_drawing_area();
    page.fill(&WHITE)?;
    let (heading, body) = page.split_vertically(heading_height);
    let (charts, legends) = body.split_horizontally(WIDTH - LEGEND_WIDTH);
    let (bars, series) = charts.split_vertically(bars_height);
    let (pass_legend, line_legend) = legends.split_vertically(bars_height);

    draw_heading(&heading, results)?;
    draw_legend(&pass_legend, passes.iter().enumerate().map(|(index, &name)| (name, pass_color(index))))?;
    draw_legend(&line_legend, LINES.iter().map(|line| (line.name, line.color)))?;
    draw_bars(&bars, &results.runs, &passes)?;
    for (area, recording) in series.split_evenly((series_rows, SERIES_COLUMNS)).iter().zip(recordings) {
        draw_series(area, recording)?;
    }
    page.present()
}

/// Steps of the golden angle keep neighbours apart, however many passes there are.
fn pass_color(index: usize) -> HSLColor {
    const FIRST_HUE: f64 = 0.58;
    const GOLDEN_ANGLE_TURNS: f64 = 0.382;
    const SATURATION: f64 = 0.55;
    const LIGHTNESSES: [f64; 3] = [0.45, 0.7, 0.57];
    let hue = (FIRST_HUE + index as f64 * GOLDEN_ANGLE_TURNS).fract();
    HSLColor(hue, SATURATION, LIGHTNESSES[index % LIGHTNESSES.len()])
}

fn axis_end(times_ms: impl Iterator<Item = f64>) -> f64 {
    times_ms.fold(MIN_AXIS_MS, f64::max) * HEADROOM
}

fn draw_heading(area: &Area, results: &Results) -> Drawn {
    let [width, height] = results.size;
    let title = format!("{}, {width}x{height}, {} instances", printable(&results.device), results.instances);
    area.draw(&Text::new(title, TITLE_CORNER, TITLE_FONT))?;
    let (left, _) = TITLE_CORNER;
    for (line, note) in (0..).zip(&results.notes) {
        let top = (TITLE_HEIGHT + NOTE_HEIGHT * line) as i32;
        area.draw(&Text::new(format!("Note: {}", printable(note)), (left, top), TEXT_FONT))?;
    }
    Ok(())
}

fn draw_legend<'a>(area: &Area, entries: impl Iterator<Item = (&'a str, impl Color)>) -> Drawn {
    for (row, (name, color)) in (0..).zip(entries) {
        let top = LEGEND_TOP + row * LEGEND_ROW_HEIGHT as i32;
        area.draw(&Rectangle::new([(0, top), (SWATCH_SIDE, top + SWATCH_SIDE)], color.filled()))?;
        area.draw(&Text::new(printable(name), (SWATCH_SIDE + LABEL_GAP, top), TEXT_FONT))?;
    }
    Ok(())
}

fn draw_bars(area: &Area, runs: &[Run], passes: &[&str]) -> Drawn {
    let end_ms = axis_end(runs.iter().filter_map(|run| Some(run.gpu_ms?.mean)));
    let rows = runs.len().max(1) as f64;
    let mut chart = ChartBuilder::on(area)
        .caption(BARS_CAPTION, CAPTION_FONT)
        .margin(MARGIN)
        .margin_left(BAR_LABEL_WIDTH)
        .x_label_area_size(X_AXIS_HEIGHT)
        .build_cartesian_2d(0.0..end_ms, rows..0.0)?;
    chart.configure_mesh().disable_y_mesh().max_light_lines(1).label_style(AXIS_FONT).draw()?;
    let label_style = TextStyle::from(TEXT_FONT).pos(Pos::new(HPos::Right, VPos::Center));
    for (row, run) in runs.iter().enumerate() {
        let top = row as f64 + BAR_PADDING;
        let bottom = (row + 1) as f64 - BAR_PADDING;
        let label = Text::new(run.case.label(), (-LABEL_GAP, 0), label_style.clone());
        chart.draw_series([EmptyElement::at((0.0, top.midpoint(bottom))) + label])?;
        let mut left = 0.0;
        for (index, name) in passes.iter().enumerate() {
            let Some(pass) = run.pass(name) else { continue };
            let right = left + pass.mean;
            chart
                .draw_series([Rectangle::new([(left, top), (right, bottom)], pass_color(index).filled())])?;
            left = right;
        }
    }
    Ok(())
}

fn draw_series(area: &Area, recording: &Recording) -> Drawn {
    let frames = &recording.frames;
    let end_ms = axis_end(LINES.iter().flat_map(|line| frames.iter().filter_map(line.ms)));
    let last_frame = frames.len().saturating_sub(1).max(1);
    let mut chart = ChartBuilder::on(area)
        .caption(format!("{}: ms by frame", recording.case.label()), CAPTION_FONT)
        .margin(MARGIN)
        .x_label_area_size(X_AXIS_HEIGHT)
        .y_label_area_size(Y_AXIS_WIDTH)
        .build_cartesian_2d(0..last_frame, 0.0..end_ms)?;
    chart.configure_mesh().max_light_lines(1).y_labels(Y_AXIS_LABELS).label_style(AXIS_FONT).draw()?;
    for line in &LINES {
        chart.draw_series(LineSeries::new(points(line, frames), line.color))?;
    }
    Ok(())
}

/// Frame numbers and times. In a long run a point stands for the slowest of its frames, so no spike is lost.
fn points(line: &Line, frames: &[Frame]) -> Vec<(usize, f64)> {
    let frames_per_point = frames.len().div_ceil(MAX_POINTS).max(1);
    let point = |(index, group): (usize, &[Frame])| {
        let slowest_ms = group.iter().filter_map(line.ms).reduce(f64::max)?;
        Some((index * frames_per_point, slowest_ms))
    };
    frames.chunks(frames_per_point).enumerate().filter_map(point).collect()
}
