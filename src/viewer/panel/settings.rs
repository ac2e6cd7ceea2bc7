//! A control for each row of the settings table.

use super::{KEYFRAME, choice, path_field, row};
use crate::settings::{Count, Kind, SETTINGS, Setting, Value};
use crate::viewer::state::{Action, State};
use crate::{Settings, SnowModel};
use egui::{DragValue, RichText, Slider, SliderClamping, Ui};
use glam::{Vec3, Vec4};

/// The settings of `group` that the picture depends on now; the others are folded away below.
pub(super) fn show(ui: &mut Ui, state: &mut State, group: &str) {
    let (snow, light) = state.settings.at(state.clock.time);
    let now = Settings { snow, light, ..Settings::default() };
    let modes = [now.snow.model.name(), super::view::name_of(state.options.shading)];
    let (in_use, others): (Vec<_>, Vec<_>) =
        SETTINGS.iter().filter(|setting| setting.group == group).partition(|setting| applies(setting, modes));
    in_use.into_iter().for_each(|setting| setting_row(ui, state, setting, setting.get(&now)));
    if !others.is_empty() {
        let title = RichText::new(format!("{} more, not in use now", others.len())).weak();
        egui::CollapsingHeader::new(title).id_salt(group).show_unindented(ui, |ui| {
            others.into_iter().for_each(|setting| setting_row(ui, state, setting, setting.get(&now)));
        });
    }
}

/// A setting that only some models or shadings use names them at the end of its description.
fn applies(setting: &Setting, modes: [&str; 2]) -> bool {
    let users = setting.doc.rsplit_once("(`").map(|(_, users)| users);
    users.is_none_or(|users| users.split('`').any(|user| modes.contains(&user)))
}

fn setting_row(ui: &mut Ui, state: &mut State, setting: &Setting, before: Value) {
    let is_animated = state.settings.keyframes.animates(setting.key);
    let name = setting.name.replace('_', " ");
    let name = RichText::new(name[..1].to_uppercase() + &name[1..]);
    let mut value = before.clone();
    let label = row(ui, if is_animated { name.color(KEYFRAME) } else { name }, |ui| match &mut value {
        Value::Number(number) => slider(ui, number, setting.kind),
        Value::Vec3(vector) if setting.kind == Kind::Color => color(ui, vector),
        Value::Vec3(vector) => direction(ui, vector),
        Value::Vec4(vector) => control(ui, vector),
        Value::Model(model) => choice(ui, model, SnowModel::ALL.map(|model| (model, model.name()))),
        Value::Count(count) => count_or_pulse(ui, count, state.clock.time),
        Value::Image(image) => {
            // An image is read with the scene, which then watches it too.
            let path = image.as_ref().map(|image| image.path.display().to_string()).unwrap_or_default();
            let typed = ui
                .add_enabled_ui(state.recipe.is_some(), |ui| path_field(ui, setting.key, &path, "Built in"));
            let set = |path: String| Action::Set(format!("{}={}", setting.key, toml_edit::Value::from(path)));
            state.actions.extend(typed.inner.map(set));
        }
    });
    label.on_hover_text(format!("{}\n{}", setting.key, setting.doc.replace('`', ""))).context_menu(|ui| {
        if ui.button(format!("Reset to {}", setting.default_value())).clicked() {
            value = setting.default_value();
        }
        if !matches!(setting.kind, Kind::Model | Kind::Image) && ui.button("Add a keyframe here").clicked() {
            state.add_keyframe(setting, value.clone());
        }
        if is_animated && ui.button("Remove its keyframes").clicked() {
            state.settings.keyframes.remove(setting.key);
        }
    });
    if value != before {
        state.change(setting, value);
    }
}

fn slider(ui: &mut Ui, number: &mut f32, kind: Kind) {
    let Kind::Number { min, max } = kind else { return };
    // Where there is no limit, larger numbers can be typed.
    let (end, clamping) =
        if max.is_finite() { (max, SliderClamping::Edits) } else { (min + 1.0, SliderClamping::Never) };
    ui.add(Slider::new(number, min..=end).clamping(clamping).custom_formatter(|it, _| format!("{it:.2}")));
}

fn number(ui: &mut Ui, number: &mut f32, most: f32) {
    let field = DragValue::new(number).speed(0.005).range(0.0..=most).clamp_existing_to_range(false);
    ui.add(field.custom_formatter(|it, _| format!("{it:.2}")));
}

fn color(ui: &mut Ui, color: &mut Vec3) {
    // The picker knows no brightness past 1, and rounds what it is given.
    let brightness = color.max_element().max(1.0);
    let mut picked = (*color / brightness).to_array();
    if ui.color_edit_button_rgb(&mut picked).changed() {
        *color = Vec3::from(picked) * brightness;
    }
    color.as_mut().iter_mut().for_each(|channel| number(ui, channel, f32::MAX));
}

/// Edits a direction as a height above the horizon and a compass bearing, with -Z as north.
fn direction(ui: &mut Ui, direction: &mut Vec3) {
    let unit = direction.normalize_or(Vec3::Y);
    let bearing_id = ui.next_auto_id().with("bearing");
    let mut height = unit.y.clamp(-1.0, 1.0).asin().to_degrees();
    // Straight up has no bearing, so the last one is remembered.
    let mut bearing = match unit.x.hypot(unit.z) > 1e-4 {
        true => unit.x.atan2(-unit.z).to_degrees().rem_euclid(360.0),
        false => ui.data(|data| data.get_temp(bearing_id)).unwrap_or(90.0),
    };
    let degrees = |it: f64, _| format!("{it:.0}");
    ui.spacing_mut().slider_width -= ui.spacing().interact_size.x + ui.spacing().item_spacing.x;
    let raise = Slider::new(&mut height, -90.0..=90.0).clamping(SliderClamping::Edits).suffix("°");
    let raised = ui.add(raise.custom_formatter(degrees)).on_hover_text("Height above the horizon");
    let turn = DragValue::new(&mut bearing).suffix("°").custom_formatter(degrees);
    let turned = ui.add(turn).on_hover_text("Compass bearing: 0° is -Z, 90° is +X");
    if raised.changed() || turned.changed() {
        ui.data_mut(|data| data.insert_temp(bearing_id, bearing));
        let ((up, level), (east, north)) = (height.to_radians().sin_cos(), bearing.to_radians().sin_cos());
        *direction = (Vec3::new(level * east, up, -level * north) * 1e4).round() / 1e4 + 0.0;
    }
}

fn control(ui: &mut Ui, control: &mut Vec4) {
    let limits = [f32::MAX, f32::MAX, f32::MAX, 0.99];
    control.as_mut().iter_mut().zip(limits).for_each(|(part, most)| number(ui, part, most));
}

fn count_or_pulse(ui: &mut Ui, count: &mut Count, time: f64) {
    let (mut amount, mut pulses) = (count.at(time), *count == Count::Pulse);
    ui.spacing_mut().slider_width -= ui.spacing().interact_size.x + ui.spacing().item_spacing.x;
    let slider = Slider::new(&mut amount, 0.0..=30.0).clamping(SliderClamping::Never);
    let is_dragged = ui.add(slider.custom_formatter(|it, _| format!("{it:.1}"))).changed();
    if ui.toggle_value(&mut pulses, "pulse").changed() || is_dragged {
        *count = if pulses && !is_dragged { Count::Pulse } else { Count::Fixed(amount) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_in_use_under_the_modes_that_they_name() {
        let is_used = |key, modes| applies(Setting::named(key).unwrap(), modes);
        assert!(is_used("snow.color", ["none", "unlit"]));
        assert!(is_used("snow.depth", ["natural", "full"]) && !is_used("snow.depth", ["slope", "full"]));
        assert!(
            is_used("light.background", ["none", "lambert"])
                && !is_used("light.background", ["none", "full"])
        );
    }
}
