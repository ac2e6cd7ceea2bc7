//! The mouse and the keyboard.

use super::commands::Command;
use super::state::{Drag, Grab, State};
use super::tools::Tool;
use crate::{Camera, SnowModel};
use egui::{Event, InputState, Key, Modifiers, PointerButton, Pos2, Response, Sense, Ui};
use glam::{DVec2, DVec3};

/// What the panel's help lists.
pub(super) const HELP: [(&str, &str); 18] = [
    ("Drag", "Orbit; in fly mode, look"),
    ("Right drag", "Look around"),
    ("Middle or Shift drag", "Pan"),
    ("Scroll", "Zoom; in fly mode, speed"),
    ("Double-click", "Orbit around that point"),
    ("W A S D, Q E", "Fly; Shift is faster"),
    ("C, F", "Next camera, frame all"),
    ("1 2 3 4", "Snow model"),
    ("B, N", "Brush that clears, heaps"),
    ("L, T", "Draw a path, a track"),
    ("[ ]", "Smaller, larger tool"),
    ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
    ("Space", "Play or pause"),
    ("H, V", "Panel, vsync"),
    ("P", "Screenshot"),
    ("Ctrl+S", "Save"),
    ("Ctrl+B", "Bake the snow"),
    ("Escape", "Put the tool away; close"),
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
/// What one press of a bracket key scales a tool by.
const WIDTH_STEP: f32 = 1.25;

pub(super) fn read(ui: &mut Ui, state: &mut State, was_typing: bool) {
    // The panel is added later, so it takes the pointer where it lies over this.
    let picture = ui.interact(ui.max_rect(), ui.id().with("picture"), Sense::CLICK | Sense::DRAG);
    let input = ui.input(InputState::clone);
    let takes_keys = !was_typing && !ui.ctx().egui_wants_keyboard_input();
    // egui's own drags lose what happens within one frame, and frames can be slow.
    for event in &input.events {
        match *event {
            Event::Key { key: Key::Escape, pressed: true, repeat: false, .. } if !was_typing => {
                state.grab = None;
                state.command(Command::Escape);
            }
            _ if state.document.is_none() => {}
            Event::Key { key, pressed: true, repeat, modifiers, .. } if takes_keys => {
                repeating_shortcut(key, modifiers, state);
                if !repeat {
                    shortcut(key, modifiers, &input, state);
                }
            }
            Event::PointerButton { pos, button, pressed: true, modifiers } => {
                press(pos, button, modifiers, &picture, state);
            }
            Event::PointerButton { pos, button, .. } => release(pos, button, &picture, state),
            Event::PointerMoved(position) => drag_to(position, &picture, state),
            Event::WindowFocused(false) => let_go(state),
            _ => {}
        }
    }
    if state.document.is_none() {
        return;
    }
    double_click(&picture, state);
    scroll(&picture, &input, state);
    if takes_keys && fly(&input, state) {
        ui.ctx().request_repaint();
    }
    hover(&picture, &input, state);
    // A whole drag of a slider is one step to undo, and so is all that is typed into a field.
    if takes_keys && !input.pointer.any_down() {
        state.undo_stack.note_settings(&state.settings);
    }
}

fn to_glam(vector: egui::Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

/// In half heights right and down from the middle.
fn point_of(position: Pos2, picture: &Response) -> DVec2 {
    to_glam(position - picture.rect.center()) / (f64::from(picture.rect.height()) / 2.0)
}

fn is_on_picture(position: Pos2, picture: &Response) -> bool {
    picture.ctx.layer_id_at(position).is_none_or(|layer| layer == picture.layer_id)
}

fn press(position: Pos2, button: PointerButton, modifiers: Modifiers, picture: &Response, state: &mut State) {
    let_go(state);
    if !is_on_picture(position, picture) {
        return;
    }
    let has_brush = state.tools.in_hand.is_some_and(Tool::is_brush);
    // A brush takes the left button, which passes its job on to the right one.
    let orbit_button = if has_brush { PointerButton::Secondary } else { PointerButton::Primary };
    let drag = match button {
        _ if modifiers.shift || button == PointerButton::Middle => Drag::Pan,
        PointerButton::Primary if has_brush => Drag::Paint,
        _ if button == orbit_button && !state.flies => Drag::Orbit,
        _ => Drag::Look,
    };
    state.grab = Some(Grab { drag, position, has_moved: false });
    if drag == Drag::Paint {
        touch(position, picture, state);
    }
}

fn release(position: Pos2, button: PointerButton, picture: &Response, state: &mut State) {
    let is_click = state.grab.as_ref().is_some_and(|grab| !grab.has_moved);
    let draws_by_clicks = state.tools.in_hand.is_some_and(|tool| !tool.is_brush());
    if is_click && draws_by_clicks && button == PointerButton::Primary {
        touch(position, picture, state);
    }
    let_go(state);
}

fn let_go(state: &mut State) {
    if state.grab.take().is_some_and(|grab| grab.drag == Drag::Paint) {
        state.command(Command::Finish);
    }
}

fn touch(position: Pos2, picture: &Response, state: &mut State) {
    if let Some(tool) = state.tools.in_hand {
        state.command(Command::Touch(tool, vec![state.rig.ray(point_of(position, picture))]));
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
    match grab.drag {
        Drag::Pan => state.steer().pan(step / f64::from(picture.rect.height())),
        Drag::Orbit => state.steer().orbit(step * ORBIT_RADIANS_PER_POINT),
        Drag::Look => state.steer().look(step * LOOK_RADIANS_PER_POINT),
        Drag::Paint => touch(position, picture, state),
    }
}

fn hover(picture: &Response, input: &InputState, state: &mut State) {
    let position = input.pointer.hover_pos().filter(|&position| is_on_picture(position, picture));
    state.pointer = position.map(|position| state.rig.ray(point_of(position, picture)));
    if let Some(ray) = state.pointer.filter(|_| state.tools.in_hand.is_some()) {
        state.hover(ray);
    }
}

fn double_click(picture: &Response, state: &mut State) {
    if picture.double_clicked()
        && state.tools.in_hand.is_none()
        && let Some(position) = picture.interact_pointer_pos()
    {
        state.pick(point_of(position, picture));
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
    // The S of Ctrl+S can stay down for longer than Ctrl.
    let is_shortcut = |event: &Event| matches!(event, Event::Key { modifiers, .. } if modifiers.command);
    if state.is_in_shortcut || input.modifiers.command || input.events.iter().any(is_shortcut) {
        state.is_in_shortcut = !input.keys_down.is_empty();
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

/// Those that go on while their key is held.
fn repeating_shortcut(key: Key, modifiers: Modifiers, state: &mut State) {
    match key {
        Key::Z if modifiers.command && modifiers.shift => state.command(Command::Redo),
        Key::Z if modifiers.command => state.command(Command::Undo),
        Key::Y if modifiers.command => state.command(Command::Redo),
        _ if modifiers.command => {}
        Key::Backspace => state.command(Command::RemoveLastPoint),
        Key::OpenBracket => state.tools.scale_width(1.0 / WIDTH_STEP),
        Key::CloseBracket => state.tools.scale_width(WIDTH_STEP),
        _ => {}
    }
}

fn shortcut(key: Key, modifiers: Modifiers, input: &InputState, state: &mut State) {
    match key {
        Key::S if modifiers.command => state.command(Command::Save),
        Key::B if modifiers.command => state.command(Command::Bake),
        _ if modifiers.command => {}
        Key::P | Key::F12 => state.command(Command::Screenshot),
        Key::Space => state.clock.play_or_pause(),
        Key::V => state.vsync = !state.vsync,
        Key::H => state.shows_panel = Some(!state.is_panel_open(input.content_rect())),
        Key::C => follow(next_camera(state), state),
        Key::F => follow(overview(state), state),
        Key::Num1 => state.settings.snow.model = SnowModel::Natural,
        Key::Num2 => state.settings.snow.model = SnowModel::Noise,
        Key::Num3 => state.settings.snow.model = SnowModel::Slope,
        Key::Num4 => state.settings.snow.model = SnowModel::None,
        Key::B => toggle_tool(Tool::Clear, state),
        Key::N => toggle_tool(Tool::Heap, state),
        Key::L => toggle_tool(Tool::Path, state),
        Key::T => toggle_tool(Tool::Track, state),
        Key::Enter => state.command(Command::Finish),
        _ => {}
    }
}

fn toggle_tool(tool: Tool, state: &mut State) {
    state.take_tool((state.tools.in_hand != Some(tool)).then_some(tool));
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
