//! Carries out the user's commands.

use super::commands::Command;
use super::drawing::Job;
use super::pick::Ray;
use super::probe::{Probe, Spot};
use super::sketch::Sketch;
use super::state::State;
use super::tools::Tool;
use crate::SnowModel;
use crate::scene::without;
use std::path::Path;
use std::sync::Arc;

/// Two spots that are nearer than this share of the picture's height are the same place.
const POINTER_SLACK: f64 = 0.008;
const UNSAVED_NOTICE: &str = "What you have drawn is not saved. Ctrl+S saves it; close again to lose it.";

impl State {
    pub fn command(&mut self, command: Command) {
        self.commands.push(command);
        self.run_commands();
    }

    fn run_commands(&mut self) {
        while let Some(command) = self.commands.pop() {
            match command {
                Command::Touch(tool, rays) => self.touch(tool, rays),
                Command::Finish => self.finish_sketch(),
                Command::Undo if self.sketch.is_none() => self.undo(),
                Command::Undo | Command::RemoveLastPoint => self.remove_last_point(),
                Command::Redo => self.redo(),
                Command::Escape => self.escape(),
                Command::Save => {
                    self.finish_sketch();
                    self.save();
                }
                Command::Screenshot => self.screenshot(),
                Command::Bake => self.bake(),
            }
        }
    }

    /// What was being drawn with the last tool stays.
    pub fn take_tool(&mut self, tool: Option<Tool>) {
        self.tools.in_hand = tool;
        self.grab = None;
        self.command(Command::Finish);
    }

    /// How far the top of the snow is over the surface that carries it, on open ground.
    pub fn snow_depth(&self) -> f64 {
        let (snow, _) = self.settings.at(self.clock.time);
        if snow.model == SnowModel::Natural { f64::from(snow.depth * (1.0 - snow.melt)) } else { 0.0 }
    }

    fn touch(&mut self, tool: Tool, rays: Vec<Ray>) {
        let sketch = self.sketch.get_or_insert_with(|| Sketch::new(tool));
        let from = sketch.spots.last().copied();
        let probe = Probe { rays, from, keeps_to_surface: tool.is_brush(), snow_depth: self.snow_depth() };
        self.ask(Job::Touch(probe));
        self.commands.is_waiting = true;
    }

    /// Takes the answer to a touch.
    pub fn add_spots(&mut self, spots: Vec<Spot>) {
        for spot in spots {
            let Some(sketch) = &mut self.sketch else { break };
            let pointer_slack = POINTER_SLACK * self.rig.picture_height_at(spot.position);
            let is_added = sketch.add(spot, pointer_slack, &self.tools);
            // A second click on the last point ends a path, and so a double-click does.
            if !is_added && !sketch.tool.is_brush() {
                self.finish_sketch();
            }
        }
        self.sketch.take_if(|sketch| sketch.spots.is_empty());
        self.commands.is_waiting = false;
        self.run_commands();
    }

    /// Asks what the tool in hand would touch along `ray`, unless that is known or another answer is due.
    pub fn hover(&mut self, ray: Ray) {
        if !self.hover.is_waiting && self.hover.ray != Some(ray) {
            self.hover.ray = Some(ray);
            self.hover.is_waiting = true;
            let snow_depth = self.snow_depth();
            self.ask(Job::Hover(Probe { rays: vec![ray], from: None, keeps_to_surface: false, snow_depth }));
        }
    }

    pub fn finish_sketch(&mut self) {
        let Some(shape) = self.sketch.take().and_then(|sketch| sketch.finish(&self.tools)) else { return };
        self.undo_stack.note_settings(&self.settings);
        self.undo_stack.note_drawn(shape.clone());
        Arc::make_mut(&mut self.shapes).push(shape);
        self.was_warned = false;
    }

    fn remove_last_point(&mut self) {
        if let Some(sketch) = &mut self.sketch {
            sketch.spots.pop();
        }
        self.sketch.take_if(|sketch| sketch.spots.is_empty());
    }

    fn undo(&mut self) {
        self.undo_stack.note_settings(&self.settings);
        self.undo_stack.undo(&mut self.settings, Arc::make_mut(&mut self.shapes));
    }

    fn redo(&mut self) {
        self.undo_stack.note_settings(&self.settings);
        self.undo_stack.redo(&mut self.settings, Arc::make_mut(&mut self.shapes));
    }

    fn escape(&mut self) {
        if self.sketch.take().is_none() && self.tools.in_hand.take().is_none() {
            self.close();
        }
    }

    /// The first time, a drawing that would be lost keeps the window open.
    pub fn close(&mut self) {
        self.finish_sketch();
        self.is_closing = self.was_warned || !self.has_unsaved_drawing();
        if !self.is_closing {
            tracing::warn!("{UNSAVED_NOTICE}");
            self.notify(UNSAVED_NOTICE.into());
            self.was_warned = true;
        }
    }

    pub fn has_unsaved_drawing(&self) -> bool {
        let Some(document) = &self.document else { return false };
        let record = &document.outline.recipe.shapes;
        let saved = record.baseline(Path::new(self.save_path.trim()));
        without(&record.own(&self.shapes), &saved).iter().any(|shape| self.undo_stack.has_drawn(shape))
    }
}
