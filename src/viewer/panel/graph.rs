//! A live graph of the GPU's time in each pass.

use crate::FrameReport;
use crate::viewer::state::State;
use egui::{Align, Color32, Layout, Mesh, Rect, RichText, Sense, Ui, ecolor::Hsva, pos2, vec2};
use std::collections::VecDeque;

pub(super) const WIDTH: f32 = 200.0;
const FRAMES: usize = 100;
/// The figures are means over the frames of about this many seconds.
const MEAN_SECONDS: f64 = 1.0;

#[derive(Default)]
pub(in crate::viewer) struct History {
    reports: VecDeque<FrameReport>,
    /// Every pass seen so far. Its place here gives it its colour.
    passes: Vec<&'static str>,
}

impl History {
    pub fn push(&mut self, report: FrameReport) {
        for pass in report.gpu.iter().flat_map(|times| &times.passes) {
            if !self.passes.contains(&pass.name) {
                self.passes.push(pass.name);
            }
        }
        self.reports.push_front(report);
        self.reports.truncate(FRAMES);
    }

    fn mean(&self, of: impl Fn(&FrameReport) -> f64) -> f64 {
        let Some(latest) = self.reports.front() else { return 0.0 };
        let is_recent = |it: &&FrameReport| (latest.finished - it.finished).as_secs_f64() < MEAN_SECONDS;
        let recent = self.reports.iter().take_while(is_recent);
        recent.clone().map(of).sum::<f64>() / recent.count() as f64
    }
}

fn total_ms(report: &FrameReport) -> f64 {
    report.gpu.as_ref().map_or(0.0, |times| times.total_ms)
}

fn pass_ms(report: &FrameReport, name: &str) -> f64 {
    report.gpu.as_ref().map_or(0.0, |times| times.pass_ms(name))
}

/// Steps of the golden ratio keep neighbouring hues apart.
fn color(pass: usize) -> Color32 {
    Hsva::new((0.58 + pass as f32 * 0.618).fract(), 0.72, 0.75, 1.0).into()
}

pub(super) fn show(ui: &mut Ui, state: &State) {
    let history = &state.history;
    let Some(latest) = history.reports.front() else { return };
    let total = history.mean(total_ms);
    let heading = if total > 0.0 { format!("GPU {total:.2} ms") } else { "No GPU timestamps".into() };
    ui.label(RichText::new(heading).strong().size(14.0)).on_hover_text(&state.gpu.info().name);
    bars(ui, history);
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = 15.0;
    egui::CollapsingHeader::new("Passes").default_open(true).show_unindented(ui, |ui| {
        for (index, name) in history.passes.iter().enumerate() {
            let ms = history.mean(|report| pass_ms(report, name));
            if ms > 0.0 {
                figure(ui, color(index), name, format!("{ms:.3}"));
            }
        }
    });
    egui::CollapsingHeader::new("Counts").show_unindented(ui, |ui| {
        let (counts, cpu) = (latest.counts, history.mean(|report| report.cpu.as_secs_f64() * 1e3));
        let (instances, triangles) =
            state.document.as_ref().map_or((0, 0), |it| (it.instances, it.triangles));
        for (name, value) in [
            ("instances", short(instances as u64)),
            ("   drawn", short(counts.instances)),
            ("   as impostors", short(counts.impostors)),
            ("triangles", short(triangles)),
            ("   drawn, with snow", short(counts.triangles)),
            ("CPU", format!("{cpu:.2} ms")),
            ("GPU memory", format!("{} MB", state.gpu.memory_bytes() >> 20)),
        ] {
            figure(ui, Color32::TRANSPARENT, name, value);
        }
    });
}

/// One stacked bar a frame, the latest on the right.
fn bars(ui: &mut Ui, history: &History) {
    let (response, painter) = ui.allocate_painter(vec2(WIDTH, 56.0), Sense::hover());
    let area = response.rect;
    painter.rect_filled(area, 3, ui.visuals().extreme_bg_color);
    let tallest = history.reports.iter().map(total_ms).fold(1e-3, f64::max) * 1.1;
    let (width, mut mesh) = (WIDTH / FRAMES as f32, Mesh::default());
    for (age, report) in history.reports.iter().enumerate() {
        let mut corner = area.right_bottom() - vec2(age as f32 * width, 0.0);
        for (index, name) in history.passes.iter().enumerate() {
            let top = corner.y - area.height() * (pass_ms(report, name) / tallest) as f32;
            mesh.add_colored_rect(Rect::from_min_max(pos2(corner.x - width, top), corner), color(index));
            corner.y = top;
        }
    }
    painter.add(mesh);
}

fn figure(ui: &mut Ui, swatch: Color32, name: &str, value: String) {
    ui.horizontal(|ui| {
        let (place, _) = ui.allocate_exact_size(vec2(8.0, 8.0), Sense::hover());
        ui.painter().rect_filled(place, 2, swatch);
        ui.label(RichText::new(name).size(11.5));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new(value).monospace().size(11.0))
        });
    });
}

fn short(count: u64) -> String {
    let unit = [(1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|unit| count as f64 >= unit.0);
    unit.map_or(count.to_string(), |(size, letter)| format!("{:.1}{letter}", count as f64 / size))
}
