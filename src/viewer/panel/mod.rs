//! The egui panel, which floats over the picture.

mod credit;
mod cursor;
mod editors;
mod graph;
mod messages;
mod settings;
mod snow_line;
mod timeline;
mod tools;
mod view;
mod widgets;

pub(super) use widgets::set_style;

use super::commands::Command;
use super::controls::HELP;
use super::state::{Action, State};
use crate::BakeOptions;
use egui::{Align, Align2, Button, Context, DragValue, Layout, Rect, RichText, TextEdit, Ui};
use widgets::{ACCENT_COLOR, MARGIN, card, path_field, row};

const WIDTH: f32 = 300.0;
const MIN_TIMELINE_WIDTH: f32 = 200.0;
const TITLE_FONT_SIZE: f32 = 16.0;
/// In metres.
const FIRST_BAKE_WIDTH: f64 = 100.0;

pub(super) fn show(ui: &mut Ui, state: &mut State) {
    cursor::show(ui, state);
    let mut free = ui.max_rect().shrink(MARGIN);
    if let Some(credit) = state.document.as_ref().and_then(|document| document.metadata.copyright.as_ref()) {
        free.max.y = credit::show(ui, credit).top() - MARGIN;
    }
    if state.document.is_some() && state.is_panel_open(ui.max_rect()) {
        free = cards(ui.ctx(), state, free);
    }
    messages::show(ui.ctx(), state, free);
}

/// Lays the settings, the timeline and the graph along the edges of `free`, and returns the room left.
fn cards(context: &Context, state: &mut State, mut free: Rect) -> Rect {
    card(context, "settings", Align2::LEFT_TOP, free, WIDTH, |ui| side_panel(ui, state, free.height()));
    let outer_width = WIDTH + 2.0 * MARGIN;
    free.min.x += outer_width + MARGIN;

    let width = (free.width() - 2.0 * MARGIN).max(MIN_TIMELINE_WIDTH);
    let timeline =
        card(context, "timeline", Align2::LEFT_BOTTOM, free, width, |ui| timeline::show(ui, state));
    card(context, "graph", Align2::RIGHT_TOP, free, graph::WIDTH, |ui| graph::show(ui, state));
    free.max.y = timeline.top() - MARGIN;
    free
}

fn side_panel(ui: &mut Ui, state: &mut State, height: f32) {
    ui.set_max_height((height - 2.0 * MARGIN).max(0.0));
    ui.horizontal(|ui| {
        ui.label(RichText::new("❄ snowcity").size(TITLE_FONT_SIZE).color(ACCENT_COLOR));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Screenshot").on_hover_text("Writes a PNG without the panel (P)").clicked() {
                state.command(Command::Screenshot);
            }
            let bake = ui.add_enabled(state.baking.is_none(), Button::new("Bake"));
            if bake.on_hover_text("Writes the snow as meshes in a .glb (Ctrl+B)").clicked() {
                state.command(Command::Bake);
            }
            if ui.button("Save").on_hover_text(format!("Saves to {} (Ctrl+S)", state.save_path)).clicked() {
                state.command(Command::Save);
            }
        });
    });
    egui::ScrollArea::vertical().show(ui, |ui| {
        section(ui, "Snow", true, |ui| settings::show(ui, state, "snow"));
        section(ui, "Shape the snow", true, |ui| tools::show(ui, state));
        section(ui, "Light", true, |ui| settings::show(ui, state, "light"));
        section(ui, "Camera", true, |ui| view::camera(ui, state));
        section(ui, "Picture", true, |ui| view::picture(ui, state));
        section(ui, "Files", false, |ui| files(ui, state));
        section(ui, "Mouse and keys", false, help);
    });
}

fn section(ui: &mut Ui, title: &str, is_open: bool, fill: impl FnOnce(&mut Ui)) {
    ui.separator();
    egui::CollapsingHeader::new(RichText::new(title).strong())
        .default_open(is_open)
        .show_unindented(ui, fill);
}

fn files(ui: &mut Ui, state: &mut State) {
    row(ui, "Open", |ui| {
        let path = path_field(ui, "open", "", "Type a path, or drop a file").filter(|path| !path.is_empty());
        state.actions.extend(path.map(|path| Action::Open(path.into())));
    });
    row(ui, "Save to", |ui| {
        ui.add(TextEdit::singleline(&mut state.save_path).desired_width(ui.available_width()));
    });
    row(ui, "Bake detail", |ui| {
        let details = BakeOptions::MIN_DETAIL..=BakeOptions::MAX_DETAIL;
        let editor = DragValue::new(&mut state.bake_detail).range(details).speed(BakeOptions::MIN_DETAIL);
        ui.add(editor.suffix(" m")).on_hover_text("How far the meshes may be from the drawn snow");
    });
    row(ui, "Bake width", |ui| bake_width(ui, &mut state.bake_width));
}

fn bake_width(ui: &mut Ui, width: &mut Option<f64>) {
    let mut is_whole = width.is_none();
    if ui.checkbox(&mut is_whole, "All").changed() {
        *width = (!is_whole).then_some(FIRST_BAKE_WIDTH);
    }
    if let Some(width) = width {
        let editor = DragValue::new(width).range(1.0..=f64::MAX).suffix(" m");
        ui.add(editor).on_hover_text("The side of a square around the point that you orbit");
    }
}

fn help(ui: &mut Ui) {
    egui::Grid::new("help").show(ui, |ui| {
        for (keys, effect) in HELP {
            ui.strong(keys);
            ui.label(effect);
            ui.end_row();
        }
    });
    ui.weak("Right-click a setting's name to reset it or to add a keyframe.");
}
