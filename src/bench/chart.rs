//! An SVG chart: a bar of pass times for each run, and below them each run's frame times.

use super::recording::milliseconds;
use super::{Frame, Recording, Results, Run};
use crate::output::printable;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::io::{self, Write};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;
type Time = fn(&Frame) -> Option<f64>;

const WIDTH: u32 = 1100;
const LEGEND_WIDTH: u32 = 200;
const BAR_HEIGHT: u32 = 34;
const LEGEND_ROW_HEIGHT: u32 = 18;
const SERIES_HEIGHT: u32 = 220;
const MOST_POINTS: usize = 1000;
const FONT: &str = "sans-serif";
const LINES: [(&str, RGBColor, Time); 3] = [
    ("frame", RGBColor(30, 30, 30), |frame| Some(milliseconds(frame.interval))),
    ("GPU", RGBColor(0, 114, 178), Frame::gpu_ms),
    ("CPU", RGBColor(213, 94, 0), |frame| Some(milliseconds(frame.report.cpu))),
];

/// Charts `results` and the `recordings` that its runs summarise.
pub fn write_svg(results: &Results, recordings: &[Recording], writer: &mut dyn Write) -> io::Result<()> {
    let mut svg = String::new();
    draw(results, recordings, &mut svg).map_err(io::Error::other)?;
    writer.write_all(svg.as_bytes())
}

fn draw(results: &Results, recordings: &[Recording], svg: &mut String) -> Drawn {
    let passes = Run::pass_names(&results.runs);
    let heading_height = 45 + 20 * results.notes.len() as u32;
    let bars_height =
        90 + (BAR_HEIGHT * results.runs.len() as u32).max(LEGEND_ROW_HEIGHT * passes.len() as u32);
    let rows = recordings.len().div_ceil(2).max(1);
    let height = heading_height + bars_height + SERIES_HEIGHT * rows as u32;
    let page = SVGBackend::with_string(svg, (WIDTH, height)).into_drawing_area();
    page.fill(&WHITE)?;

    let [width, height] = results.size;
    let title = format!("{}, {width}x{height}, {} instances", printable(&results.device), results.instances);
    page.draw(&Text::new(title, (20, 15), (FONT, 22)))?;
    for (line, note) in (0..).zip(&results.notes) {
        page.draw(&Text::new(format!("Note: {}", printable(note)), (20, 45 + 20 * line), (FONT, 15)))?;
    }
    let (charts, legends) = page.margin(heading_height, 0, 0, 0).split_horizontally(WIDTH - LEGEND_WIDTH);
    let (bars, series) = charts.split_vertically(bars_height);
    let (pass_legend, line_legend) = legends.split_vertically(bars_height);
    draw_legend(&pass_legend, passes.iter().enumerate().map(|(index, &name)| (name, pass_color(index))))?;
    draw_legend(&line_legend, LINES.into_iter().map(|(name, color, _)| (name, color)))?;
    draw_bars(&bars, &results.runs, &passes)?;
    for (area, recording) in series.split_evenly((rows, 2)).iter().zip(recordings) {
        draw_series(area, recording)?;
    }
    page.present()
}

/// Steps of the golden angle keep neighbours apart, however many passes there are.
fn pass_color(index: usize) -> HSLColor {
    HSLColor((0.58 + index as f64 * 0.382).fract(), 0.55, [0.45, 0.7, 0.57][index % 3])
}

fn draw_legend<'a>(area: &Area, entries: impl Iterator<Item = (&'a str, impl Color)>) -> Drawn {
    for (top, (name, color)) in (40..).step_by(LEGEND_ROW_HEIGHT as usize).zip(entries) {
        area.draw(&Rectangle::new([(0, top), (12, top + 12)], color.filled()))?;
        area.draw(&Text::new(printable(name), (18, top), (FONT, 15)))?;
    }
    Ok(())
}

fn draw_bars(area: &Area, runs: &[Run], passes: &[&str]) -> Drawn {
    let longest = runs.iter().filter_map(|run| Some(run.gpu_ms?.mean)).fold(1e-3, f64::max);
    let mut chart = ChartBuilder::on(area)
        .caption("Mean GPU time of each pass, ms", (FONT, 18))
        .margin(12)
        .margin_left(210)
        .x_label_area_size(25)
        .build_cartesian_2d(0.0..longest * 1.03, runs.len().max(1) as f64..0.0)?;
    chart.configure_mesh().disable_y_mesh().max_light_lines(1).label_style((FONT, 14)).draw()?;
    let label_style = TextStyle::from((FONT, 15)).pos(Pos::new(HPos::Right, VPos::Center));
    for (row, run) in runs.iter().enumerate() {
        let top = row as f64;
        let label = Text::new(run.case.label(), (-8, 0), label_style.clone());
        chart.draw_series([EmptyElement::at((0.0, top + 0.5)) + label])?;
        let mut end = 0.0;
        chart.draw_series(passes.iter().enumerate().filter_map(|(index, name)| {
            let start = end;
            end += run.pass(name)?.mean;
            Some(Rectangle::new([(start, top + 0.15), (end, top + 0.85)], pass_color(index).filled()))
        }))?;
    }
    Ok(())
}

fn draw_series(area: &Area, recording: &Recording) -> Drawn {
    // A point stands for the slowest of its frames, so that no spike is lost.
    let frames_per_point = recording.frames.len().div_ceil(MOST_POINTS).max(1);
    let points = |time: Time| -> Vec<(usize, f64)> {
        let slowest = |frames: &[Frame]| frames.iter().filter_map(time).reduce(f64::max);
        let groups = (0..).step_by(frames_per_point).zip(recording.frames.chunks(frames_per_point));
        groups.filter_map(|(first, frames)| Some((first, slowest(frames)?))).collect()
    };
    let lines = LINES.map(|(_, color, time)| (color, points(time)));
    let slowest = lines.iter().flat_map(|line| &line.1).map(|point| point.1).fold(1e-3, f64::max);
    let mut chart = ChartBuilder::on(area)
        .caption(format!("{}: ms by frame", recording.case.label()), (FONT, 18))
        .margin(12)
        .x_label_area_size(25)
        .y_label_area_size(55)
        .build_cartesian_2d(0..recording.frames.len().max(2) - 1, 0.0..slowest * 1.1)?;
    chart.configure_mesh().max_light_lines(1).y_labels(6).label_style((FONT, 14)).draw()?;
    lines
        .into_iter()
        .try_for_each(|(color, points)| chart.draw_series(LineSeries::new(points, color)).map(drop))
}
