//! Controls for the snow line, whose range is far wider than any one scene.

use super::widgets::decimals;
use crate::Snow;
use crate::settings::Kind;
use crate::viewer::state::State;
use egui::{Slider, SliderClamping, Ui};

/// In metres.
const SMALLEST_WIDTH: f64 = 0.1;

/// A switch, and a slider from where all of the scene has its full depth to where none has snow.
pub(super) fn height(ui: &mut Ui, state: &State, line: &mut f32) {
    let Some(document) = &state.document else { return };
    let (snow, _) = state.settings.at(state.clock.time);
    let [bottom, top] = document.heights().map(|y| y as f32);

    let mut has_line = *line != Snow::NO_LINE;
    let switch = ui.checkbox(&mut has_line, "").on_hover_text("Whether the snow has a line");
    if switch.changed() {
        // A new line has the middle of its edge at the point that the user orbits.
        let at_pivot = (state.rig.pivot().y as f32 - snow.line_width / 2.0).round();
        *line = if has_line { at_pivot } else { Snow::NO_LINE };
    }
    if has_line {
        ui.spacing_mut().slider_width -= switch.rect.width() + ui.spacing().item_spacing.x;
        let slider = Slider::new(line, (bottom - snow.line_width).floor()..=top.ceil());
        ui.add(slider.clamping(SliderClamping::Never).custom_formatter(decimals(1)));
    } else {
        ui.weak("none");
    }
}

pub(super) fn width(ui: &mut Ui, width: &mut f32, kind: Kind) {
    let Kind::Number { min, max } = kind else { return };
    let slider = Slider::new(width, min..=max).logarithmic(true).smallest_positive(SMALLEST_WIDTH);
    ui.add(slider.clamping(SliderClamping::Edits).custom_formatter(decimals(1)));
}
