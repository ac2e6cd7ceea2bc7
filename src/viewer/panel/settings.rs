//! A control for each row of the settings table.

use super::widgets::{KEYFRAME_COLOR, choice, path_field, row};
use super::{editors, snow_line, view};
use crate::settings::{Ease, Kind, SETTINGS, Setting, Value};
use crate::viewer::state::{Action, State};
use crate::{Settings, SnowModel};
use egui::{RichText, Ui};
use std::path::PathBuf;

/// The settings of `group` that the picture depends on now; the others are folded away below.
pub(super) fn show(ui: &mut Ui, state: &mut State, group: &str) {
    let (snow, light) = state.settings.at(state.clock.time);
    let now = Settings { snow, light, ..Settings::default() };
    let modes = [now.snow.model.name(), view::name_of(state.options.shading)];
    let in_group = SETTINGS.iter().filter(|setting| setting.group == group);
    let (in_use, others): (Vec<_>, Vec<_>) = in_group.partition(|setting| applies(setting, modes));
    let mut rows = |ui: &mut Ui, settings: &[&Setting]| {
        for setting in settings {
            setting_row(ui, state, setting, &setting.get(&now));
        }
    };
    rows(ui, &in_use);
    if !others.is_empty() {
        let title = RichText::new(format!("{} more, not in use now", others.len())).weak();
        egui::CollapsingHeader::new(title).id_salt(group).show_unindented(ui, |ui| rows(ui, &others));
    }
}

/// A setting that only some models or shadings use names them at the end of its description.
fn applies(setting: &Setting, modes: [&str; 2]) -> bool {
    let Some((_, users)) = setting.doc.rsplit_once("(`") else { return true };
    users.split('`').any(|user| modes.contains(&user))
}

fn setting_row(ui: &mut Ui, state: &mut State, setting: &Setting, before: &Value) {
    let mut name = RichText::new(title_of(setting));
    if state.settings.keyframes.animates(setting.key) {
        name = name.color(KEYFRAME_COLOR);
    }
    let mut value = before.clone();
    let label = row(ui, name, |ui| editor(ui, state, setting, &mut value));
    let description = format!("{}\n{}", setting.key, setting.doc.replace('`', ""));
    label.on_hover_text(description).context_menu(|ui| menu(ui, state, setting, &mut value));
    if value != *before {
        state.change(setting, value);
    }
}

/// `Sun color` for `sun_color`.
fn title_of(setting: &Setting) -> String {
    let (initial, rest) = setting.name.split_at(1);
    initial.to_uppercase() + &rest.replace('_', " ")
}

fn editor(ui: &mut Ui, state: &mut State, setting: &Setting, value: &mut Value) {
    match value {
        Value::Number(line) if setting.key == "snow.line" => snow_line::height(ui, state, line),
        Value::Number(width) if setting.key == "snow.line_width" => snow_line::width(ui, width, setting.kind),
        Value::Number(degrees) if setting.key == "light.environment_turn" => editors::turn(ui, degrees),
        Value::Number(number) => editors::slider(ui, number, setting.kind),
        Value::Vec3(vector) if setting.kind == Kind::Color => editors::color(ui, vector),
        Value::Vec3(vector) => editors::direction(ui, vector),
        Value::Vec4(vector) => editors::control(ui, vector),
        Value::Model(model) => choice(ui, model, SnowModel::ALL.map(|model| (model, model.name()))),
        Value::Count(count) => editors::count_or_pulse(ui, count, state.clock.time),
        Value::Image(image) => image_field(ui, state, setting, image.as_ref().map(|image| &image.path)),
        Value::Environment(map) => image_field(ui, state, setting, map.as_ref().map(|map| &map.path)),
    }
}

/// An image is read with the scene, which then watches it too.
fn image_field(ui: &mut Ui, state: &mut State, setting: &Setting, path: Option<&PathBuf>) {
    let current = path.map(|path| path.display().to_string()).unwrap_or_default();
    let can_reload = state.recipe.is_some();
    let typed = ui.add_enabled_ui(can_reload, |ui| path_field(ui, setting.key, &current, "Built in")).inner;
    if let Some(path) = typed {
        let quoted = toml_edit::Value::from(path);
        state.actions.push(Action::Set(format!("{}={quoted}", setting.key)));
    }
}

fn menu(ui: &mut Ui, state: &mut State, setting: &Setting, value: &mut Value) {
    let default =
        if setting.is_haze() { state.settings.light.default_haze().into() } else { setting.default_value() };
    let default_name = if setting.is_unset(&default) { "none".into() } else { default.to_string() };
    if ui.button(format!("Reset to {default_name}")).clicked() {
        *value = default;
    }
    let is_numeric =
        !matches!(setting.kind, Kind::Model | Kind::Image | Kind::Environment) && !setting.is_unset(value);
    if is_numeric && ui.button("Add a keyframe here").clicked() {
        state.add_keyframe(setting, value.clone());
    }
    if !state.settings.keyframes.animates(setting.key) {
        return;
    }
    if ui.button("Remove its keyframes").clicked() {
        state.settings.keyframes.remove(setting.key);
    }
    let mut is_smooth = state.settings.keyframes.is_smooth(setting.key);
    if ui.checkbox(&mut is_smooth, "Smooth keyframes").changed() {
        state.ease_keyframes(setting, if is_smooth { Ease::Smooth } else { Ease::Linear });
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
