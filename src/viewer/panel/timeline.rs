//! Play, pause and scrub, with a mark for each keyframe.

use super::widgets::{KEYFRAME_COLOR, decimals};
use crate::settings::SETTINGS;
use crate::viewer::clock::Clock;
use crate::viewer::state::State;
use egui::{Button, DragValue, Id, Pos2, Rect, Response, Sense, Shape, Slider, SliderClamping, Stroke, Ui};
use egui::{Vec2, pos2, vec2};

/// What the timeline spans in a scene where only the flakes move.
const MIN_SPAN_SECONDS: f64 = 20.0;
const MAX_TYPED_SECONDS: f64 = 1e10;
const SECONDS_PER_DRAGGED_POINT: f64 = 0.05;

const PLAY_BUTTON_SIZE: Vec2 = vec2(30.0, 0.0);
const TIME_FIELD_SIZE: Vec2 = vec2(64.0, 18.0);
/// egui keeps a slider's handle this share of its height inside its ends.
const HANDLE_INSET: f32 = 0.4;
/// How far above the slider a keyframe's mark lies.
const MARK_RISE: f32 = 3.0;
const MARK_RADIUS: f32 = 4.0;
const MARK_CLICK_SIZE: Vec2 = Vec2::splat(10.0);

pub(super) fn show(ui: &mut Ui, state: &mut State) {
    let duration = state.duration();
    let span = duration.max(MIN_SPAN_SECONDS);
    ui.horizontal(|ui| {
        let clock = &mut state.clock;
        play_button(ui, clock);
        ui.add_enabled_ui(duration > 0.0, |ui| ui.toggle_value(&mut clock.loops, "Loop"));
        let field = time_field(ui, clock);
        let slider = time_slider(ui, clock, span);
        if field.changed() || field.has_focus() || slider.changed() {
            clock.is_playing = false;
        }
        keyframe_marks(ui, state, &slider, span);
    });
}

fn play_button(ui: &mut Ui, clock: &mut Clock) {
    let symbol = if clock.is_playing { "⏸" } else { "▶" };
    let button = ui.add(Button::new(symbol).min_size(PLAY_BUTTON_SIZE));
    if button.on_hover_text("Play or pause (Space)").clicked() {
        clock.play_or_pause();
    }
}

fn time_field(ui: &mut Ui, clock: &mut Clock) -> Response {
    let field = DragValue::new(&mut clock.time)
        .speed(SECONDS_PER_DRAGGED_POINT)
        .range(-MAX_TYPED_SECONDS..=MAX_TYPED_SECONDS)
        .clamp_existing_to_range(false)
        .suffix(" s")
        .custom_formatter(decimals(2));
    ui.add_sized(TIME_FIELD_SIZE, field)
}

fn time_slider(ui: &mut Ui, clock: &mut Clock, span: f64) -> Response {
    ui.spacing_mut().slider_width = ui.available_width();
    let slider = Slider::new(&mut clock.time, 0.0..=span).clamping(SliderClamping::Edits);
    ui.add(slider.smart_aim(false).show_value(false))
}

fn keyframe_marks(ui: &mut Ui, state: &mut State, slider: &Response, span: f64) {
    let rail = slider.rect.shrink2(vec2(slider.rect.height() * HANDLE_INSET, 0.0));
    for setting in SETTINGS {
        for (index, time) in state.settings.keyframes.times_of(setting.key).enumerate() {
            let x = rail.left() + rail.width() * (time / span) as f32;
            let mark = diamond(ui, pos2(x, rail.top() - MARK_RISE), slider.id.with((setting.key, index)));
            if mark.on_hover_text(format!("Go to the keyframe at {time} s")).clicked() {
                state.clock.pause_at(time);
            }
        }
    }
}

fn diamond(ui: &mut Ui, center: Pos2, id: Id) -> Response {
    let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|side| center + side * MARK_RADIUS);
    ui.painter().add(Shape::convex_polygon(corners.into(), KEYFRAME_COLOR, Stroke::NONE));
    ui.interact(Rect::from_center_size(center, MARK_CLICK_SIZE), id, Sense::CLICK)
}
