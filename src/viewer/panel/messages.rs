//! Progress, errors and short notices. They show even while the panel is hidden.

use super::{ACCENT, MARGIN, card};
use crate::output::printable;
use crate::viewer::state::State;
use egui::{Align2, Color32, Context, Label, Rect, RichText, Ui};
use std::time::Duration;

const NOTICE_TIME: Duration = Duration::from_secs(3);
/// The whole message is also on standard error.
const MOST_LINES: usize = 8;

pub(super) fn show(context: &Context, state: &mut State, mut free: Rect) {
    let within = |width: f32| width.min(free.width() - 2.0 * MARGIN).max(1.0);
    let (wide, narrow) = (within(720.0), within(320.0));
    if let Some(message) = state.problem.clone() {
        let place =
            card(context, "problem", Align2::CENTER_BOTTOM, free, wide, |ui| problem(ui, state, &message));
        free.max.y = place.top() - MARGIN;
    }
    if let Some((stage, since)) = state.loading {
        let at = if state.document.is_some() { Align2::CENTER_BOTTOM } else { Align2::CENTER_CENTER };
        card(context, "loading", at, free, narrow, |ui| {
            ui.label(RichText::new(format!("{stage}…")).color(ACCENT));
            ui.weak(format!("{:.1} s", since.elapsed().as_secs_f32()));
        });
        context.request_repaint_after(Duration::from_millis(100));
    } else if let Some((notice, since)) = &state.notice
        && let Some(left) = NOTICE_TIME.checked_sub(since.elapsed())
    {
        card(context, "notice", Align2::CENTER_BOTTOM, free, narrow, |ui| drop(ui.label(printable(notice))));
        context.request_repaint_after(left);
    }
}

fn problem(ui: &mut Ui, state: &mut State, message: &str) {
    let lines: Vec<_> = message.lines().take(MOST_LINES).map(printable).collect();
    let text = RichText::new(lines.join("\n")).monospace().color(Color32::from_rgb(255, 140, 130));
    ui.add(Label::new(text).wrap());
    if ui.small_button("Dismiss").clicked() {
        state.problem = None;
    }
}
