//! The egui panel, which floats over the picture.

mod graph;
mod messages;
mod settings;
mod timeline;
mod view;

pub(super) use graph::History;

use super::controls::HELP;
use super::state::{Action, State};
use egui::{
    Align, Align2, Area, Color32, Context, Frame, Id, Layout, Rect, Response, RichText, TextEdit, Ui, vec2,
};

const WIDTH: f32 = 300.0;
const LABEL_WIDTH: f32 = 84.0;
/// Between a card and the window's edge, and inside a card.
const MARGIN: f32 = 10.0;
const ACCENT: Color32 = Color32::from_rgb(125, 190, 255);
const KEYFRAME: Color32 = Color32::from_rgb(255, 200, 90);

pub(super) fn set_style(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.slider_rail_height = 4.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.window_fill = Color32::from_rgb(22, 26, 34);
        visuals.extreme_bg_color = Color32::from_rgb(12, 14, 19);
        visuals.selection.bg_fill = Color32::from_rgb(52, 104, 164);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        visuals.indent_has_left_vline = false;
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_rgb(186, 195, 208);
        let widgets = &mut visuals.widgets;
        for (widget, [r, g, b]) in
            [(&mut widgets.inactive, [46, 53, 66]), (&mut widgets.hovered, [62, 72, 90])]
        {
            (widget.bg_fill, widget.weak_bg_fill) = (Color32::from_rgb(r, g, b), Color32::from_rgb(r, g, b));
            widget.fg_stroke.color = Color32::from_rgb(220, 227, 237);
        }
    });
}

pub(super) fn is_open(state: &State, window: Rect) -> bool {
    state.shows_panel.unwrap_or(window.width() >= 2.5 * WIDTH && window.height() >= 360.0)
}

pub(super) fn show(ui: &mut Ui, state: &mut State) {
    let (context, mut free) = (&ui.ctx().clone(), ui.max_rect().shrink(MARGIN));
    if state.document.is_some() && is_open(state, ui.max_rect()) {
        card(context, "settings", Align2::LEFT_TOP, free, WIDTH, |ui| side_panel(ui, state, free.height()));
        free.min.x += WIDTH + 3.0 * MARGIN;
        let width = (free.width() - 2.0 * MARGIN).max(200.0);
        let timeline =
            card(context, "timeline", Align2::LEFT_BOTTOM, free, width, |ui| timeline::show(ui, state));
        card(context, "graph", Align2::RIGHT_TOP, free, graph::WIDTH, |ui| graph::show(ui, state));
        free.max.y = timeline.top() - MARGIN;
    }
    messages::show(context, state, free);
}

/// A rounded box, `width` wide inside, at a corner or a side of `room`.
fn card(
    context: &Context,
    name: &str,
    at: Align2,
    room: Rect,
    width: f32,
    fill: impl FnOnce(&mut Ui),
) -> Rect {
    let color = context.global_style().visuals.window_fill.gamma_multiply(0.95);
    let frame = Frame::new().fill(color).corner_radius(8).inner_margin(MARGIN);
    let area = Area::new(Id::new(name)).pivot(at).fixed_pos(at.pos_in_rect(&room)).constrain(false);
    let shown = area.fade_in(false).show(context, |ui| {
        frame.show(ui, |ui| {
            ui.set_width(width);
            fill(ui);
        })
    });
    shown.response.rect
}

fn side_panel(ui: &mut Ui, state: &mut State, height: f32) {
    ui.set_max_height((height - 2.0 * MARGIN).max(0.0));
    ui.horizontal(|ui| {
        ui.label(RichText::new("❄ snowcity").size(16.0).color(ACCENT));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Screenshot").on_hover_text("Writes a PNG without the panel (P)").clicked() {
                state.screenshot();
            }
            if ui.button("Save").on_hover_text(format!("Saves to {} (Ctrl+S)", state.save_path)).clicked() {
                state.save();
            }
        });
    });
    egui::ScrollArea::vertical().show(ui, |ui| {
        section(ui, "Snow", true, |ui| settings::show(ui, state, "snow"));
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

/// A label in the left column, and its controls. Returns the label.
fn row(ui: &mut Ui, label: impl Into<RichText>, fill: impl FnOnce(&mut Ui)) -> Response {
    let line = |ui: &mut Ui| {
        let (size, layout) = (vec2(LABEL_WIDTH, ui.spacing().interact_size.y), *ui.layout());
        let label = ui.allocate_ui_with_layout(size, layout, |ui| {
            ui.set_width(LABEL_WIDTH);
            ui.add(egui::Label::new(label.into()).sense(egui::Sense::CLICK))
        });
        ui.spacing_mut().slider_width = ui.available_width() - 50.0;
        fill(ui);
        label.inner
    };
    ui.horizontal(line).inner
}

/// A row of buttons, of which one is on.
fn choice<T: PartialEq>(ui: &mut Ui, value: &mut T, options: impl IntoIterator<Item = (T, &'static str)>) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for (option, name) in options {
        ui.selectable_value(value, option, name);
    }
}

/// A text field that returns what was typed once Enter is pressed. Otherwise it shows `current`.
fn path_field(ui: &mut Ui, name: &str, current: &str, hint: &str) -> Option<String> {
    let id = Id::new(("path", name));
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current.into());
    let field = ui.add(TextEdit::singleline(&mut text).hint_text(hint).desired_width(ui.available_width()));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    (field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))).then(|| text.trim().into())
}

fn files(ui: &mut Ui, state: &mut State) {
    row(ui, "Open", |ui| {
        let path = path_field(ui, "open", "", "Type a path, or drop a file").filter(|path| !path.is_empty());
        state.actions.extend(path.map(|path| Action::Open(path.into())));
    });
    row(ui, "Save to", |ui| {
        ui.add(TextEdit::singleline(&mut state.save_path).desired_width(ui.available_width()));
    });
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
