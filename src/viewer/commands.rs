//! What the user asks for, kept in order while another thread finds out where a tool has touched the scene.
//!
//! So a save that follows a stroke holds all of that stroke, however slow the frames are.

use super::pick::Ray;
use super::tools::Tool;
use std::collections::VecDeque;

pub(super) enum Command {
    /// Adds the spots that these rays meet to the sketch, or begins one.
    Touch(Tool, Vec<Ray>),
    Finish,
    RemoveLastPoint,
    Undo,
    Redo,
    /// Drops the sketch, or else puts the tool away, or else closes the window.
    Escape,
    Save,
    Screenshot,
    Bake,
}

#[derive(Default)]
pub(super) struct Commands {
    queue: VecDeque<Command>,
    /// Whether a touch is being probed.
    pub is_waiting: bool,
}

impl Commands {
    /// Touches in a row become one, which takes one trip to the other thread.
    pub fn push(&mut self, command: Command) {
        match (self.queue.back_mut(), command) {
            (Some(Command::Touch(last_tool, rays)), Command::Touch(tool, more))
                if tool == *last_tool && tool.is_brush() =>
            {
                rays.extend(more);
            }
            (_, command) => self.queue.push_back(command),
        }
    }

    pub fn pop(&mut self) -> Option<Command> {
        if self.is_waiting { None } else { self.queue.pop_front() }
    }
}
