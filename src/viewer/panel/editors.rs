//! A control for each type of value.

use super::widgets::decimals;
use crate::settings::{Count, Kind};
use egui::{DragValue, Slider, SliderClamping, Ui};
use glam::{Vec3, Vec4};
use std::ops::RangeInclusive;

/// A slider is too coarse for a wider range. It then spans the first unit, and the rest can be typed.
const MAX_SLIDER_SPAN: f32 = 20.0;
const STEP_PER_DRAGGED_POINT: f64 = 0.005;
const MAX_THRESHOLD: f32 = 0.99;
/// What the pulse swings through. Larger counts can be typed.
const COUNT_SLIDER_RANGE: RangeInclusive<f32> = 0.0..=30.0;

/// A direction is kept to four decimals. One that leans by less is straight up or down.
const DIRECTION_STEPS_PER_UNIT: f32 = 1e4;
const EAST_DEGREES: f32 = 90.0;

pub(super) fn slider(ui: &mut Ui, number: &mut f32, kind: Kind) {
    let Kind::Number { min, max } = kind else { return };
    let slider = if max - min <= MAX_SLIDER_SPAN {
        Slider::new(number, min..=max).clamping(SliderClamping::Edits)
    } else {
        Slider::new(number, min..=min + 1.0).clamping(SliderClamping::Never)
    };
    ui.add(slider.custom_formatter(decimals(2)));
}

/// The slider spans one turn, and more can be typed.
pub(super) fn turn(ui: &mut Ui, degrees: &mut f32) {
    let slider = Slider::new(degrees, -180.0..=180.0).clamping(SliderClamping::Never).suffix("°");
    ui.add(slider.custom_formatter(decimals(0)));
}

fn number_field(ui: &mut Ui, number: &mut f32, max: f32) {
    let field = DragValue::new(number).speed(STEP_PER_DRAGGED_POINT).custom_formatter(decimals(2));
    ui.add(field.range(0.0..=max).clamp_existing_to_range(false));
}

pub(super) fn color(ui: &mut Ui, color: &mut Vec3) {
    // The picker knows no brightness past 1, and rounds what it is given.
    let brightness = color.max_element().max(1.0);
    let mut picked = (*color / brightness).to_array();
    if ui.color_edit_button_rgb(&mut picked).changed() {
        *color = Vec3::from(picked) * brightness;
    }
    for channel in color.as_mut() {
        number_field(ui, channel, f32::MAX);
    }
}

pub(super) fn control(ui: &mut Ui, control: &mut Vec4) {
    let [tilings @ .., threshold] = control.as_mut();
    for tiling in tilings {
        number_field(ui, tiling, f32::MAX);
    }
    number_field(ui, threshold, MAX_THRESHOLD);
}

pub(super) fn count_or_pulse(ui: &mut Ui, count: &mut Count, time: f64) {
    let mut amount = count.at(time);
    let mut pulses = *count == Count::Pulse;
    leave_room_after_slider(ui);
    let slider = Slider::new(&mut amount, COUNT_SLIDER_RANGE).clamping(SliderClamping::Never);
    let is_dragged = ui.add(slider.custom_formatter(decimals(1))).changed();
    let is_toggled = ui.toggle_value(&mut pulses, "pulse").changed();
    if is_toggled || is_dragged {
        *count = if pulses && !is_dragged { Count::Pulse } else { Count::Fixed(amount) };
    }
}

/// Edits a direction as an elevation above the horizon and a compass bearing.
pub(super) fn direction(ui: &mut Ui, direction: &mut Vec3) {
    let unit = direction.normalize_or(Vec3::Y);
    let mut elevation = unit.y.clamp(-1.0, 1.0).asin().to_degrees();
    // Straight up has no bearing, so the last one is remembered.
    let bearing_id = ui.next_auto_id().with("bearing");
    let remembered = ui.data(|data| data.get_temp(bearing_id));
    let mut bearing = bearing_of(unit).or(remembered).unwrap_or(EAST_DEGREES);

    leave_room_after_slider(ui);
    let slider = Slider::new(&mut elevation, -90.0..=90.0).clamping(SliderClamping::Edits).suffix("°");
    let raised = ui.add(slider.custom_formatter(decimals(0))).on_hover_text("Height above the horizon");
    let field = DragValue::new(&mut bearing).suffix("°").custom_formatter(decimals(0));
    let turned = ui.add(field).on_hover_text("Compass bearing: 0° is -Z, 90° is +X");
    if raised.changed() || turned.changed() {
        ui.data_mut(|data| data.insert_temp(bearing_id, bearing));
        *direction = direction_at(elevation, bearing);
    }
}

/// In degrees clockwise from north, which is -Z.
fn bearing_of(unit: Vec3) -> Option<f32> {
    let leans = unit.x.hypot(unit.z) * DIRECTION_STEPS_PER_UNIT > 1.0;
    leans.then(|| unit.x.atan2(-unit.z).to_degrees().rem_euclid(360.0))
}

fn direction_at(elevation_degrees: f32, bearing_degrees: f32) -> Vec3 {
    let (up, level) = elevation_degrees.to_radians().sin_cos();
    let (east, north) = bearing_degrees.to_radians().sin_cos();
    let exact = Vec3::new(level * east, up, -level * north);
    let rounded = (exact * DIRECTION_STEPS_PER_UNIT).round() / DIRECTION_STEPS_PER_UNIT;
    // Adding zero turns -0 into 0, which reads better in a saved file.
    rounded + 0.0
}

fn leave_room_after_slider(ui: &mut Ui) {
    let spacing = ui.spacing_mut();
    spacing.slider_width -= spacing.interact_size.x + spacing.item_spacing.x;
}
