//! A live graph of the GPU's time in each pass.

use crate::viewer::history::History;
use crate::viewer::state::State;
use crate::{Counts, FrameReport};
use egui::{Align, Color32, Layout, Mesh, Rect, RichText, Sense, Ui, Vec2, ecolor::Hsva, vec2};

pub(super) const WIDTH: f32 = 200.0;
const BARS_HEIGHT: f32 = 56.0;
const ROW_HEIGHT: f32 = 15.0;
const SWATCH_SIZE: Vec2 = Vec2::splat(8.0);
const CORNER_RADIUS: u8 = 2;
const HEADING_FONT_SIZE: f32 = 14.0;
const NAME_FONT_SIZE: f32 = 11.5;
const FIGURE_FONT_SIZE: f32 = 11.0;

/// The graph reaches this much higher than its tallest bar.
const HEADROOM: f64 = 1.1;
const MIN_GRAPH_MS: f64 = 1e-3;
const MEBIBYTE: u64 = 1 << 20;

pub(super) fn show(ui: &mut Ui, state: &State) {
    let history = &state.history;
    let Some(latest) = history.reports.front() else { return };
    let total = history.recent_mean(total_ms);
    let heading = if total > 0.0 { format!("GPU {total:.2} ms") } else { "No GPU timestamps".into() };
    ui.label(RichText::new(heading).strong().size(HEADING_FONT_SIZE)).on_hover_text(&state.gpu.info().name);
    bars(ui, history);
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    egui::CollapsingHeader::new("Passes").default_open(true).show_unindented(ui, |ui| passes(ui, history));
    egui::CollapsingHeader::new("Counts").show_unindented(ui, |ui| counts(ui, state, latest.counts));
}

fn total_ms(report: &FrameReport) -> f64 {
    report.gpu.as_ref().map_or(0.0, |times| times.total_ms)
}

fn pass_ms(report: &FrameReport, name: &str) -> f64 {
    report.gpu.as_ref().map_or(0.0, |times| times.pass_ms(name))
}

/// Steps of the golden ratio keep neighbouring hues apart.
fn pass_color(index: usize) -> Color32 {
    const FIRST: Hsva = Hsva { h: 0.58, s: 0.72, v: 0.75, a: 1.0 };
    const GOLDEN_STEP: f32 = 0.618;
    let hue = (FIRST.h + index as f32 * GOLDEN_STEP).fract();
    Hsva { h: hue, ..FIRST }.into()
}

/// One stacked bar a frame, the latest on the right.
fn bars(ui: &mut Ui, history: &History) {
    let (response, painter) = ui.allocate_painter(vec2(WIDTH, BARS_HEIGHT), Sense::hover());
    let area = response.rect;
    painter.rect_filled(area, CORNER_RADIUS, ui.visuals().extreme_bg_color);
    let top_ms = history.reports.iter().map(total_ms).fold(MIN_GRAPH_MS, f64::max) * HEADROOM;
    let bar_width = WIDTH / History::MAX_FRAMES as f32;
    let mut mesh = Mesh::default();
    for (age, report) in history.reports.iter().enumerate() {
        let right = area.right() - age as f32 * bar_width;
        let left = right - bar_width;
        let mut bottom = area.bottom();
        for (index, name) in history.passes.iter().enumerate() {
            let top = bottom - area.height() * (pass_ms(report, name) / top_ms) as f32;
            mesh.add_colored_rect(Rect::from_x_y_ranges(left..=right, top..=bottom), pass_color(index));
            bottom = top;
        }
    }
    painter.add(mesh);
}

fn passes(ui: &mut Ui, history: &History) {
    for (index, name) in history.passes.iter().enumerate() {
        let ms = history.recent_mean(|report| pass_ms(report, name));
        if ms > 0.0 {
            figure(ui, pass_color(index), name, format!("{ms:.3}"));
        }
    }
}

fn counts(ui: &mut Ui, state: &State, drawn: Counts) {
    let Some(document) = &state.document else { return };
    let cpu_ms = state.history.recent_mean(|report| report.cpu.as_secs_f64() * 1000.0);
    let [width, height] = state.drawn_options().size;
    for (name, value) in [
        ("picture", format!("{width}x{height}")),
        ("instances", abbreviated(document.instances as u64)),
        ("   drawn", abbreviated(drawn.instances)),
        ("   as impostors", abbreviated(drawn.impostors)),
        ("triangles", abbreviated(document.triangles)),
        ("   drawn, with snow", abbreviated(drawn.triangles)),
        ("CPU", format!("{cpu_ms:.2} ms")),
        ("GPU memory", format!("{} MiB", state.gpu.memory_bytes() / MEBIBYTE)),
    ] {
        figure(ui, Color32::TRANSPARENT, name, value);
    }
}

fn figure(ui: &mut Ui, swatch: Color32, name: &str, value: String) {
    ui.horizontal(|ui| {
        let (place, _) = ui.allocate_exact_size(SWATCH_SIZE, Sense::hover());
        ui.painter().rect_filled(place, CORNER_RADIUS, swatch);
        ui.label(RichText::new(name).size(NAME_FONT_SIZE));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new(value).monospace().size(FIGURE_FONT_SIZE))
        });
    });
}

fn abbreviated(count: u64) -> String {
    for (unit, letter) in [(1e9, "G"), (1e6, "M"), (1e3, "k")] {
        if count as f64 >= unit {
            return format!("{:.1}{letter}", count as f64 / unit);
        }
    }
    count.to_string()
}
