//! Picks and sets the tools that shape the snow.

use super::widgets::{choice, decimals, row};
use crate::scene::TrackKind;
use crate::viewer::commands::Command;
use crate::viewer::state::State;
use crate::viewer::tools::{FEATHERS, Pen, Tool, WIDTHS};
use egui::{Button, Slider, Ui};
use std::ops::RangeInclusive;

const TOOLS: [(Option<Tool>, &str); 5] = [
    (None, "none"),
    (Some(Tool::Clear), "clear"),
    (Some(Tool::Heap), "heap"),
    (Some(Tool::Path), "path"),
    (Some(Tool::Track), "track"),
];
/// In metres: the first step of a slider that begins at 0.
const SMALLEST_LENGTH: f64 = 0.02;

pub(super) fn show(ui: &mut Ui, state: &mut State) {
    let mut in_hand = state.tools.in_hand;
    row(ui, "Tool", |ui| choice(ui, &mut in_hand, TOOLS));
    if in_hand != state.tools.in_hand {
        state.take_tool(in_hand);
    }
    if let Some(tool) = in_hand {
        let tools = &mut state.tools;
        match tools.pen_mut() {
            Some(pen) => pen_rows(ui, pen, tool),
            None => {
                let kinds = TrackKind::ALL.map(|kind| (kind, kind.name()));
                row(ui, "Kind", |ui| choice(ui, &mut tools.track_kind, kinds));
            }
        }
        row(ui, "", |ui| {
            let switch = ui.checkbox(&mut tools.reaches_all_heights, "At any height");
            switch.on_hover_text("Writes no heights, which would keep it to the surface that you draw on");
        });
        ui.weak(hint(tool));
    }
    row(ui, "", |ui| undo_buttons(ui, state));
}

fn pen_rows(ui: &mut Ui, pen: &mut Pen, tool: Tool) {
    row(ui, "Size", |ui| length_slider(ui, &mut pen.width, WIDTHS))
        .on_hover_text("The width in metres ([ and ])");
    let strength = row(ui, "Strength", |ui| {
        ui.add(Slider::new(&mut pen.strength, 0.0..=1.0).custom_formatter(decimals(2)));
    });
    strength.on_hover_text(format!("Leaves {:.2} times the depth", tool.snow(pen.strength)));
    row(ui, "Feather", |ui| length_slider(ui, &mut pen.feather, FEATHERS))
        .on_hover_text("The width of the edge, in metres");
    if tool != Tool::Heap {
        row(ui, "", |ui| {
            ui.checkbox(&mut pen.banks, "Banks").on_hover_text("Heaps what was taken along the edges");
        });
    }
}

fn length_slider(ui: &mut Ui, metres: &mut f32, range: RangeInclusive<f32>) {
    let slider = Slider::new(metres, range).logarithmic(true).smallest_positive(SMALLEST_LENGTH);
    ui.add(slider.custom_formatter(decimals(2)));
}

fn hint(tool: Tool) -> &'static str {
    if tool.is_brush() {
        "Drag to paint. Right drag orbits."
    } else {
        "Click its points. Enter ends it, Backspace takes a point back, and Escape drops it."
    }
}

fn undo_buttons(ui: &mut Ui, state: &mut State) {
    let can_undo = state.undo_stack.can_undo() || state.sketch.is_some();
    if ui.add_enabled(can_undo, Button::new("Undo")).on_hover_text("Ctrl+Z").clicked() {
        state.command(Command::Undo);
    }
    let can_redo = state.undo_stack.can_redo();
    if ui.add_enabled(can_redo, Button::new("Redo")).on_hover_text("Ctrl+Shift+Z or Ctrl+Y").clicked() {
        state.command(Command::Redo);
    }
}
