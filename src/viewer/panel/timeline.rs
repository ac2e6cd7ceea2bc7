//! Play, pause and scrub, with a mark for each keyframe.

use super::KEYFRAME;
use crate::settings::SETTINGS;
use crate::viewer::state::State;
use egui::{Button, DragValue, Rect, Sense, Shape, Slider, SliderClamping, Stroke, Ui, pos2, vec2};

/// The seconds that the timeline spans in a scene where only the flakes move.
const LEAST_SPAN: f64 = 20.0;

pub(super) fn show(ui: &mut Ui, state: &mut State) {
    let duration = state.duration();
    let span = duration.max(LEAST_SPAN);
    ui.horizontal(|ui| {
        let symbol = if state.clock.is_playing { "⏸" } else { "▶" };
        if ui
            .add(Button::new(symbol).min_size(vec2(30.0, 0.0)))
            .on_hover_text("Play or pause (Space)")
            .clicked()
        {
            state.play_or_pause();
        }
        let clock = &mut state.clock;
        ui.add_enabled_ui(duration > 0.0, |ui| ui.toggle_value(&mut clock.loops, "Loop"));
        let seconds =
            DragValue::new(&mut clock.time).speed(0.05).range(-1e9..=1e9).clamp_existing_to_range(false);
        let typed =
            ui.add_sized([64.0, 18.0], seconds.suffix(" s").custom_formatter(|it, _| format!("{it:.2}")));
        ui.spacing_mut().slider_width = ui.available_width();
        let slider =
            Slider::new(&mut clock.time, 0.0..=span).clamping(SliderClamping::Edits).smart_aim(false);
        let track = ui.add(slider.show_value(false));
        clock.is_playing &= !(typed.changed() || typed.has_focus() || track.changed());

        // The slider's handle stays this far inside its ends.
        let rail = track.rect.shrink2(vec2(track.rect.height() / 2.5, 0.0));
        for setting in SETTINGS {
            for (index, time) in state.settings.keyframes.times_of(setting.key).enumerate() {
                let at = pos2(rail.left() + rail.width() * (time / span) as f32, rail.top() - 3.0);
                let diamond =
                    [vec2(0.0, -4.0), vec2(4.0, 0.0), vec2(0.0, 4.0), vec2(-4.0, 0.0)].map(|to| at + to);
                ui.painter().add(Shape::convex_polygon(diamond.into(), KEYFRAME, Stroke::NONE));
                let id = track.id.with((setting.key, index));
                let mark = ui.interact(Rect::from_center_size(at, vec2(10.0, 10.0)), id, Sense::CLICK);
                if mark.on_hover_text(format!("Go to the keyframe at {time} s")).clicked() {
                    (clock.time, clock.is_playing) = (time, false);
                }
            }
        }
    });
}
