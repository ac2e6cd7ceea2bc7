//! The mouse and the keyboard.

use super::state::State;
use crate::{Camera, SnowModel};
use egui::{Event, InputState, Key, PointerButton, Pos2, Response, Sense, Ui};
use glam::{DVec2, DVec3};

/// What the panel's help lists.
pub(super) const HELP: [(&str, &str); 13] = [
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
    ("Escape", "Close"),
];

/// In radians.
const ORBIT_PER_POINT: f64 = 0.005;
const LOOK_PER_POINT: f64 = 0.003;
const ZOOM_PER_POINT: f64 = 0.003;
/// In distances to the pivot a second.
const SPEED: f64 = 0.5;
/// A hand that clicks moves by up to this many points.
const CLICK_SLACK: f32 = 3.0;

/// A button that went down on the picture, and where the pointer was last.
pub(super) struct Grab {
    button: PointerButton,
    at: Pos2,
    has_moved: bool,
}

pub(super) fn read(ui: &mut Ui, state: &mut State) {
    // The panel is added later, so it takes the pointer where it lies over this.
    let picture = ui.interact(ui.max_rect(), ui.id().with("picture"), Sense::CLICK | Sense::DRAG);
    if state.document.is_none() {
        return;
    }
    let input = ui.input(InputState::clone);
    drag(&picture, &input, state);
    click_and_scroll(&picture, &input, state);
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
        match (event, &mut state.grab) {
            (&Event::PointerButton { pos, button, pressed, modifiers }, grab) => {
                let is_on_picture = picture.ctx.layer_id_at(pos).is_none_or(|it| it == picture.layer_id);
                let button = if modifiers.shift { PointerButton::Middle } else { button };
                *grab = (pressed && is_on_picture).then_some(Grab { button, at: pos, has_moved: false });
            }
            (&Event::PointerMoved(to), Some(grab))
                if grab.has_moved || grab.at.distance(to) > CLICK_SLACK =>
            {
                let (button, step) = (grab.button, to_glam(to - grab.at));
                (grab.at, grab.has_moved) = (to, true);
                match button {
                    PointerButton::Middle => state.steer().pan(step / f64::from(picture.rect.height())),
                    PointerButton::Primary if !state.flies => state.steer().orbit(step * ORBIT_PER_POINT),
                    _ => state.steer().look(step * LOOK_PER_POINT),
                }
            }
            (Event::WindowFocused(false), grab) => *grab = None,
            _ => {}
        }
    }
}

fn click_and_scroll(picture: &Response, input: &InputState, state: &mut State) {
    if let Some(position) = picture.interact_pointer_pos().filter(|_| picture.double_clicked()) {
        state.pick(to_glam(position - picture.rect.center()) * 2.0 / f64::from(picture.rect.height()));
    }
    let zoom =
        (f64::from(input.smooth_scroll_delta.y) * ZOOM_PER_POINT).exp() * f64::from(input.zoom_delta());
    if picture.hovered() && zoom != 1.0 {
        if state.flies {
            state.rig.set_distance(state.rig.distance * zoom);
            state.notify(format!("{:.2} m/s", state.rig.distance * SPEED));
        } else {
            state.steer().zoom(1.0 / zoom);
        }
    }
}

/// Returns whether the camera is moving.
fn fly(input: &InputState, state: &mut State) -> bool {
    // A tap can begin and end within one frame.
    let is_held =
        |&key: &Key| input.key_down(key) || input.events.iter().any(|it| plain_press(it) == Some(key));
    let is_down = |keys: &[Key]| f64::from(keys.iter().any(is_held));
    let direction = DVec3::new(
        is_down(&[Key::D, Key::ArrowRight]) - is_down(&[Key::A, Key::ArrowLeft]),
        is_down(&[Key::E]) - is_down(&[Key::Q]),
        is_down(&[Key::S, Key::ArrowDown]) - is_down(&[Key::W, Key::ArrowUp]),
    );
    let Some(direction) = direction.try_normalize().filter(|_| !input.modifiers.command) else {
        return false;
    };
    let speed = if input.modifiers.shift { 4.0 * SPEED } else { SPEED };
    state.steer().fly(direction * speed * f64::from(input.stable_dt.min(0.25)));
    true
}

fn plain_press(event: &Event) -> Option<Key> {
    let &Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
    (!modifiers.command).then_some(key)
}

fn shortcuts(input: &InputState, state: &mut State) {
    for event in &input.events {
        let &Event::Key { key, pressed: true, repeat: false, modifiers, .. } = event else { continue };
        let models = [Key::Num1, Key::Num2, Key::Num3, Key::Num4].into_iter().zip(SnowModel::ALL);
        match key {
            Key::S if modifiers.command => state.save(),
            _ if modifiers.command => {}
            Key::P | Key::F12 => state.screenshot(),
            Key::Space => state.play_or_pause(),
            Key::V => state.vsync ^= true,
            Key::H => state.shows_panel = Some(!super::panel::is_open(state, input.content_rect())),
            Key::C => next_camera(state).into_iter().for_each(|camera| state.follow(camera)),
            Key::F => overview(state).into_iter().for_each(|camera| state.follow(camera)),
            _ => models.filter(|it| it.0 == key).for_each(|(_, model)| state.settings.snow.model = model),
        }
    }
}

fn next_camera(state: &State) -> Option<Camera> {
    let mut cameras = state.document.as_ref()?.cameras();
    let next = cameras.clone().skip_while(|&camera| Some(camera) != state.followed.as_ref()).nth(1);
    next.or(cameras.next()).cloned()
}

fn overview(state: &State) -> Option<Camera> {
    Some(state.document.as_ref()?.overview.clone())
}
