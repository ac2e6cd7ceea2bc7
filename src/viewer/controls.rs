//! The mouse and the keyboard.

use super::state::{Grab, State};
use crate::{Camera, SnowModel};
use egui::{Event, InputState, Key, PointerButton, Pos2, Response, Sense, Ui};
use glam::{DVec2, DVec3};

/// What the panel's help lists.
pub(super) const HELP: [(&str, &str); 14] = [
    ("Drag", "Orbit; in fly mode, look"),
    ("Right drag", "Look around"),
    ("Middle or Shift drag", "Pan"),
    ("Scroll", "Zoom; in fly mode, speed"),
    ("Double-click", "Orbit around that point"),
    ("W A S D, Q E", "Fly; Shift is faster"),
    ("C, F", "Next camera, frame all"),
    ("1 2 3 4", "Snow model"),
    ("Space", "Play or pause"),
    ("H, V", "Panel, vsync"),
    ("P", "Screenshot"),
    ("Ctrl+S", "Save the settings"),
    ("Ctrl+B", "Bake the snow"),
    ("Escape", "Close"),
];

const ORBIT_RADIANS_PER_POINT: f64 = 0.005;
const LOOK_RADIANS_PER_POINT: f64 = 0.003;
/// Each point of scrolling multiplies the zoom by e to this power.
const ZOOM_EXPONENT_PER_POINT: f64 = 0.003;
/// In distances to the pivot a second.
const FLY_SPEED: f64 = 0.5;
const FAST_FLY_SPEED: f64 = 2.0;
/// A slower frame does not fling the camera farther.
const MAX_FLY_SECONDS: f32 = 0.25;
/// A hand that clicks moves by up to this many points.
const CLICK_SLACK: f32 = 3.0;

pub(super) fn read(ui: &mut Ui, state: &mut State) {
    // The panel is added later, so it takes the pointer where it lies over this.
    let picture = ui.interact(ui.max_rect(), ui.id().with("picture"), Sense::CLICK | Sense::DRAG);
    if state.document.is_none() {
        return;
    }
    let input = ui.input(InputState::clone);
    drag(&picture, &input, state);
    double_click(&picture, state);
    scroll(&picture, &input, state);
    if !ui.ctx().egui_wants_keyboard_input() {
        shortcuts(&input, state);
        if fly(&input, state) {
            ui.ctx().request_repaint();
        }
    }
}

fn to_glam(vector: egui::Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

/// Follows the events one by one. egui's own drags lose what happens within one frame, and frames can be slow.
fn drag(picture: &Response, input: &InputState, state: &mut State) {
    for event in &input.events {
        match *event {
            Event::PointerButton { pos, button, pressed, modifiers } => {
                let is_on_picture =
                    picture.ctx.layer_id_at(pos).is_none_or(|layer| layer == picture.layer_id);
                let button = if modifiers.shift { PointerButton::Middle } else { button };
                let grab = Grab { button, position: pos, has_moved: false };
                state.grab = (pressed && is_on_picture).then_some(grab);
            }
            Event::PointerMoved(position) => drag_to(position, picture, state),
            Event::WindowFocused(false) => state.grab = None,
            _ => {}
        }
    }
}

fn drag_to(position: Pos2, picture: &Response, state: &mut State) {
    let Some(grab) = &mut state.grab else { return };
    grab.has_moved |= grab.position.distance(position) > CLICK_SLACK;
    if !grab.has_moved {
        return;
    }
    let step = to_glam(position - grab.position);
    grab.position = position;
    match grab.button {
        PointerButton::Middle => state.steer().pan(step / f64::from(picture.rect.height())),
        PointerButton::Primary if !state.flies => state.steer().orbit(step * ORBIT_RADIANS_PER_POINT),
        _ => state.steer().look(step * LOOK_RADIANS_PER_POINT),
    }
}

fn double_click(picture: &Response, state: &mut State) {
    if picture.double_clicked()
        && let Some(position) = picture.interact_pointer_pos()
    {
        let half_height = f64::from(picture.rect.height()) / 2.0;
        state.pick(to_glam(position - picture.rect.center()) / half_height);
    }
}

fn scroll(picture: &Response, input: &InputState, state: &mut State) {
    let wheel_zoom = (f64::from(input.smooth_scroll_delta.y) * ZOOM_EXPONENT_PER_POINT).exp();
    let zoom = wheel_zoom * f64::from(input.zoom_delta());
    if !picture.hovered() || zoom == 1.0 {
        return;
    }
    if state.flies {
        state.rig.set_distance(state.rig.distance * zoom);
        state.notify(format!("{:.2} m/s", state.rig.distance * FLY_SPEED));
    } else {
        state.steer().zoom(1.0 / zoom);
    }
}

/// Returns whether the camera is moving.
fn fly(input: &InputState, state: &mut State) -> bool {
    if input.modifiers.command {
        return false;
    }
    let held = |keys: &[Key]| f64::from(keys.iter().any(|&key| is_held(input, key)));
    let right = held(&[Key::D, Key::ArrowRight]) - held(&[Key::A, Key::ArrowLeft]);
    let up = held(&[Key::E]) - held(&[Key::Q]);
    let back = held(&[Key::S, Key::ArrowDown]) - held(&[Key::W, Key::ArrowUp]);
    let Some(direction) = DVec3::new(right, up, back).try_normalize() else { return false };
    let speed = if input.modifiers.shift { FAST_FLY_SPEED } else { FLY_SPEED };
    let seconds = f64::from(input.stable_dt.min(MAX_FLY_SECONDS));
    state.steer().fly(direction * speed * seconds);
    true
}

/// A tap that begins and ends within one frame counts too.
fn is_held(input: &InputState, wanted: Key) -> bool {
    let is_tap = |event: &Event| match *event {
        Event::Key { key, pressed, modifiers, .. } => key == wanted && pressed && !modifiers.command,
        _ => false,
    };
    input.key_down(wanted) || input.events.iter().any(is_tap)
}

fn shortcuts(input: &InputState, state: &mut State) {
    for event in &input.events {
        let &Event::Key { key, pressed: true, repeat: false, modifiers, .. } = event else { continue };
        match key {
            Key::S if modifiers.command => state.save(),
            Key::B if modifiers.command => state.bake(),
            _ if modifiers.command => {}
            Key::P | Key::F12 => state.screenshot(),
            Key::Space => state.clock.play_or_pause(),
            Key::V => state.vsync = !state.vsync,
            Key::H => state.shows_panel = Some(!state.is_panel_open(input.content_rect())),
            Key::C => follow(next_camera(state), state),
            Key::F => follow(overview(state), state),
            Key::Num1 => state.settings.snow.model = SnowModel::Natural,
            Key::Num2 => state.settings.snow.model = SnowModel::Noise,
            Key::Num3 => state.settings.snow.model = SnowModel::Slope,
            Key::Num4 => state.settings.snow.model = SnowModel::None,
            _ => {}
        }
    }
}

fn follow(camera: Option<Camera>, state: &mut State) {
    if let Some(camera) = camera {
        state.follow(camera);
    }
}

fn next_camera(state: &State) -> Option<Camera> {
    let mut cameras = state.document.as_ref()?.cameras();
    let mut from_followed = cameras.clone().skip_while(|&camera| Some(camera) != state.followed.as_ref());
    from_followed.nth(1).or(cameras.next()).cloned()
}

fn overview(state: &State) -> Option<Camera> {
    Some(state.document.as_ref()?.overview.clone())
}
