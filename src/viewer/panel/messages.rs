//! Progress, errors and short notices. They show even while the panel is hidden.

use super::widgets::{ACCENT_COLOR, MARGIN, card};
use crate::output::printable;
use crate::viewer::progress;
use crate::viewer::state::State;
use egui::{Align2, Button, Color32, Context, Label, Rect, RichText, Ui};
use std::time::Duration;

const NOTICE_TIME: Duration = Duration::from_secs(3);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
const NOTICE_WIDTH: f32 = 320.0;
const PROBLEM_WIDTH: f32 = 720.0;
const PROBLEM_COLOR: Color32 = Color32::from_rgb(255, 140, 130);
/// The whole message is also on standard error.
const MAX_PROBLEM_LINES: usize = 8;

pub(super) fn show(context: &Context, state: &mut State, mut free: Rect) {
    let max_width = (free.width() - 2.0 * MARGIN).max(1.0);
    if let Some(message) = state.problem.clone() {
        let width = PROBLEM_WIDTH.min(max_width);
        let fill = |ui: &mut Ui| problem(ui, state, &message);
        let place = card(context, "problem", Align2::CENTER_BOTTOM, free, width, fill);
        free.max.y = place.top() - MARGIN;
    }
    let width = NOTICE_WIDTH.min(max_width);
    if let Some(loading) = &state.loading {
        let anchor = if state.document.is_some() { Align2::CENTER_BOTTOM } else { Align2::CENTER_CENTER };
        card(context, "loading", anchor, free, width, |ui| {
            ui.label(RichText::new(format!("{}…", loading.stage)).color(ACCENT_COLOR));
            let seconds = loading.started.elapsed().as_secs_f32();
            ui.weak(format!("{seconds:.1} s   {}", printable(&progress::latest())));
        });
        context.request_repaint_after(PROGRESS_INTERVAL);
    } else if let Some(baking) = &mut state.baking {
        card(context, "baking", Align2::CENTER_BOTTOM, free, width, |ui| {
            ui.label(
                RichText::new(format!("Baking the snow… {:.0}%", 100.0 * baking.done)).color(ACCENT_COLOR),
            );
            if ui.add_enabled(baking.wanted.is_some(), Button::new("Stop").small()).clicked() {
                baking.wanted = None;
            }
        });
    } else if let Some(notice) = &state.notice
        && let Some(time_left) = NOTICE_TIME.checked_sub(notice.posted.elapsed())
    {
        card(context, "notice", Align2::CENTER_BOTTOM, free, width, |ui| {
            ui.label(printable(&notice.text));
        });
        context.request_repaint_after(time_left);
    }
}

fn problem(ui: &mut Ui, state: &mut State, message: &str) {
    let lines: Vec<_> = message.lines().take(MAX_PROBLEM_LINES).map(printable).collect();
    let text = RichText::new(lines.join("\n")).monospace().color(PROBLEM_COLOR);
    ui.add(Label::new(text).wrap());
    if ui.small_button("Dismiss").clicked() {
        state.problem = None;
    }
}
