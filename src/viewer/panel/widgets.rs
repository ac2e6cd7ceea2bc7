//! The panel's look, and the pieces that its parts share.

use egui::{Align2, Area, Color32, Context, Frame, Id, Rect, Response, RichText, TextEdit, Ui, vec2};
use std::ops::RangeInclusive;

/// Between a card and the window's edge, and inside a card.
pub const MARGIN: f32 = 10.0;
pub const ACCENT_COLOR: Color32 = Color32::from_rgb(125, 190, 255);
pub const KEYFRAME_COLOR: Color32 = Color32::from_rgb(255, 200, 90);

const LABEL_WIDTH: f32 = 84.0;
/// What a slider leaves free for its number.
const NUMBER_WIDTH: f32 = 50.0;
const CHOICE_GAP: f32 = 2.0;
const CARD_OPACITY: f32 = 0.95;
const CARD_CORNER_RADIUS: u8 = 8;

pub fn set_style(context: &Context) {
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
        fill_widget(&mut visuals.widgets.inactive, Color32::from_rgb(46, 53, 66));
        fill_widget(&mut visuals.widgets.hovered, Color32::from_rgb(62, 72, 90));
    });
}

fn fill_widget(widget: &mut egui::style::WidgetVisuals, color: Color32) {
    widget.bg_fill = color;
    widget.weak_bg_fill = color;
    widget.fg_stroke.color = Color32::from_rgb(220, 227, 237);
}

/// A rounded box, `width` wide inside, at a corner or a side of `room`.
pub fn card(
    context: &Context,
    name: &str,
    anchor: Align2,
    room: Rect,
    width: f32,
    fill: impl FnOnce(&mut Ui),
) -> Rect {
    let color = context.global_style().visuals.window_fill.gamma_multiply(CARD_OPACITY);
    let frame = Frame::new().fill(color).corner_radius(CARD_CORNER_RADIUS).inner_margin(MARGIN);
    let area = Area::new(Id::new(name)).pivot(anchor).fixed_pos(anchor.pos_in_rect(&room));
    let shown = area.constrain(false).fade_in(false).show(context, |ui| {
        frame.show(ui, |ui| {
            ui.set_width(width);
            fill(ui);
        })
    });
    shown.response.rect
}

/// A label in the left column, and its controls. Returns the label.
pub fn row(ui: &mut Ui, label: impl Into<RichText>, fill: impl FnOnce(&mut Ui)) -> Response {
    let line = |ui: &mut Ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        let label = ui.allocate_ui_with_layout(size, *ui.layout(), |ui| {
            ui.set_width(LABEL_WIDTH);
            ui.add(egui::Label::new(label.into()).sense(egui::Sense::CLICK))
        });
        ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH;
        fill(ui);
        label.inner
    };
    ui.horizontal(line).inner
}

/// A row of buttons, of which one is on.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    value: &mut T,
    options: impl IntoIterator<Item = (T, &'static str)>,
) {
    ui.spacing_mut().item_spacing.x = CHOICE_GAP;
    for (option, name) in options {
        ui.selectable_value(value, option, name);
    }
}

/// A text field that returns what was typed once Enter is pressed. Otherwise it shows `current`.
pub fn path_field(ui: &mut Ui, name: &str, current: &str, hint: &str) -> Option<String> {
    let id = Id::new(("path", name));
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current.into());
    let field = ui.add(TextEdit::singleline(&mut text).hint_text(hint).desired_width(ui.available_width()));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    is_entered.then(|| text.trim().into())
}

/// Shows a number with this many decimals. egui's own `fixed_decimals` would round the value too.
pub fn decimals(count: usize) -> impl Fn(f64, RangeInclusive<usize>) -> String {
    move |number, _| format!("{number:.count$}")
}
