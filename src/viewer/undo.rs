//! The steps that can be undone and redone: shapes that were drawn, and changes to settings.

use crate::Settings;
use crate::scene::Shape;

enum Step {
    /// It is found again by its value, since a reload may have moved it in the list.
    Drew(Shape),
    Changed {
        before: Box<Settings>,
        after: Box<Settings>,
    },
}

#[derive(Default)]
pub(super) struct UndoStack {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// The settings as of the last step or load.
    settings: Settings,
}

impl UndoStack {
    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn has_drawn(&self, shape: &Shape) -> bool {
        self.done.iter().any(|step| matches!(step, Step::Drew(drawn) if drawn == shape))
    }

    /// What a file has changed is no step.
    pub fn note_loaded(&mut self, settings: &Settings) {
        self.settings = settings.clone();
    }

    /// Makes one step of all that has changed since the last.
    pub fn note_settings(&mut self, settings: &Settings) {
        if *settings != self.settings {
            let before = std::mem::replace(&mut self.settings, settings.clone());
            self.push(Step::Changed { before: before.into(), after: settings.clone().into() });
        }
    }

    pub fn note_drawn(&mut self, shape: Shape) {
        self.push(Step::Drew(shape));
    }

    fn push(&mut self, step: Step) {
        self.done.push(step);
        self.undone.clear();
    }

    pub fn undo(&mut self, settings: &mut Settings, shapes: &mut Vec<Shape>) {
        let Some(step) = self.done.pop() else { return };
        match &step {
            Step::Drew(drawn) => {
                if let Some(index) = shapes.iter().rposition(|shape| shape == drawn) {
                    shapes.remove(index);
                }
            }
            Step::Changed { before, after } => *settings = before.merged(after, settings),
        }
        self.settings = settings.clone();
        self.undone.push(step);
    }

    pub fn redo(&mut self, settings: &mut Settings, shapes: &mut Vec<Shape>) {
        let Some(step) = self.undone.pop() else { return };
        match &step {
            Step::Drew(drawn) => shapes.push(drawn.clone()),
            Step::Changed { before, after } => *settings = after.merged(before, settings),
        }
        self.settings = settings.clone();
        self.done.push(step);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Track, TrackKind};
    use glam::DVec2;

    #[test]
    fn steps_go_back_and_forth_in_order_and_leave_what_a_file_has_changed() {
        let track = |end| Shape::Track(Track::new(TrackKind::Feet, vec![DVec2::ZERO, end]));
        let mut stack = UndoStack::default();
        let mut settings = Settings::default();
        settings.snow.depth = 1.0;
        stack.note_settings(&settings);
        stack.note_drawn(track(DVec2::X));
        settings.snow.melt = 0.5;
        stack.note_loaded(&settings);
        let mut shapes = vec![track(DVec2::X), track(DVec2::Y)];

        stack.undo(&mut settings, &mut shapes);
        assert_eq!((settings.snow.depth, &shapes[..]), (1.0, &[track(DVec2::Y)][..]));
        stack.undo(&mut settings, &mut shapes);
        assert_eq!((settings.snow.depth, settings.snow.melt), (Settings::default().snow.depth, 0.5));
        stack.redo(&mut settings, &mut shapes);
        stack.redo(&mut settings, &mut shapes);
        assert_eq!((settings.snow.depth, shapes.len(), stack.can_redo()), (1.0, 2, false));
    }
}
