//! What the controls and the panel show and change.

use super::baking::Baking;
use super::clock::Clock;
use super::commands::Commands;
use super::document::Document;
use super::drawing::Job;
use super::files;
use super::governor::Governor;
use super::history::History;
use super::options::ViewerOptions;
use super::pick::Ray;
use super::probe::Spot;
use super::rig::Rig;
use super::saving::{self, Baselines};
use super::sketch::Sketch;
use super::tools::Tools;
use super::undo::UndoStack;
use crate::output::printable;
use crate::scene::{Recipe, Shape};
use crate::settings::{Ease, Setting, Value};
use crate::{BakeOptions, Camera, Error, Gpu, Quality, RenderOptions, Settings};
use egui::Pos2;
use glam::{DVec2, DVec3};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

/// In points. A smaller window starts with the panel hidden.
const MIN_SIZE_FOR_PANEL: egui::Vec2 = egui::vec2(750.0, 360.0);
/// The nearest that a new camera's pivot is guessed to be, as a share of the scene's size.
const MIN_GUESSED_DISTANCE: f64 = 0.01;

/// What the session is asked to do.
pub(super) enum Action {
    Open(PathBuf),
    /// Loads the scene again with one more `KEY=VALUE`.
    Set(String),
}

/// What a drag does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Drag {
    Orbit,
    Look,
    Pan,
    Paint,
}

/// A button that went down on the picture, and where the pointer was last.
pub(super) struct Grab {
    pub drag: Drag,
    pub position: Pos2,
    pub has_moved: bool,
}

/// What lies under the pointer, for the cursor of the tool in hand.
#[derive(Default)]
pub(super) struct Hover {
    /// The last that was asked about.
    pub ray: Option<Ray>,
    pub is_waiting: bool,
    pub spot: Option<Spot>,
}

pub(super) struct Progress {
    pub stage: &'static str,
    pub started: Instant,
}

pub(super) struct Notice {
    pub text: String,
    pub posted: Instant,
}

pub(super) struct State {
    pub gpu: Gpu,
    /// `None` until the first scene has loaded.
    pub document: Option<Document>,
    /// What a change to a file loads again; `None` for a scene built in code.
    pub recipe: Option<Recipe>,
    pub settings: Settings,
    /// Every zone and track but the sketch.
    pub shapes: Arc<Vec<Shape>>,
    pub sketch: Option<Sketch>,
    pub tools: Tools,
    pub undo_stack: UndoStack,
    pub commands: Commands,
    /// `None` while the pointer is not on the picture.
    pub pointer: Option<Ray>,
    pub hover: Hover,
    pub options: RenderOptions,
    /// In physical pixels.
    pub window_size: [u32; 2],
    /// The picture's sides as a share of the window's.
    pub resolution: f64,
    pub quality: Quality,
    pub governor: Governor,
    pub vsync: bool,
    pub rig: Rig,
    /// The camera that the view follows, until the user moves it.
    pub followed: Option<Camera>,
    pub flies: bool,
    pub grab: Option<Grab>,
    pub clock: Clock,
    /// `None` opens it if the window has room.
    pub shows_panel: Option<bool>,
    pub save_path: String,
    pub bake_detail: f32,
    /// The side of a square around the pivot, in metres; `None` bakes the whole scene.
    pub bake_width: Option<f64>,
    pub baking: Option<Baking>,
    pub history: History,
    pub loading: Option<Progress>,
    pub problem: Option<String>,
    pub notice: Option<Notice>,
    pub actions: Vec<Action>,
    /// For the drawing thread.
    pub jobs: Vec<Job>,
    pub is_closing: bool,
    /// Whether the user has been told that closing would lose what they have drawn.
    pub was_warned: bool,
    /// Whether keys have been down ever since Ctrl was.
    pub is_in_shortcut: bool,
    /// Whether the user has moved the view since a camera was chosen.
    pub is_steered: bool,
    pub baselines: Baselines,
}

impl State {
    pub fn new(gpu: &Gpu, options: &ViewerOptions) -> Self {
        Self {
            gpu: gpu.clone(),
            document: None,
            recipe: None,
            settings: Settings::default(),
            shapes: Arc::default(),
            sketch: None,
            tools: Tools::default(),
            undo_stack: UndoStack::default(),
            commands: Commands::default(),
            pointer: None,
            hover: Hover::default(),
            options: options.render.clone(),
            window_size: options.render.size,
            resolution: 1.0,
            quality: options.quality,
            governor: Governor::default(),
            vsync: options.vsync,
            rig: Rig { camera: Camera::look_at(DVec3::Z, DVec3::ZERO), distance: 1.0, scene_size: 1.0 },
            followed: None,
            flies: false,
            grab: None,
            clock: Clock::new(options.time),
            shows_panel: (!options.panel).then_some(false),
            save_path: String::new(),
            bake_detail: BakeOptions::default().detail,
            bake_width: None,
            baking: None,
            history: History::default(),
            loading: None,
            problem: None,
            notice: None,
            actions: Vec::new(),
            jobs: Vec::new(),
            is_closing: false,
            was_warned: false,
            is_in_shortcut: false,
            is_steered: false,
            baselines: Baselines::default(),
        }
    }

    /// Takes on a new scene, seen from `camera`, or without one the same scene loaded again.
    pub fn adopt(&mut self, new: Document, camera: Option<Camera>, recipe: Option<Recipe>) {
        match self.document.take() {
            Some(old) if camera.is_none() => self.carry_over(&old, &new, recipe.as_ref()),
            Some(_) => self.start_over(&new, 0.0),
            None => self.start_over(&new, self.clock.time),
        }
        self.undo_stack.note_loaded(&self.settings);
        self.hover.ray = None;
        self.problem = None;
        self.recipe = recipe;
        self.rig.scene_size = new.size();
        self.document = Some(new);
        if let Some(camera) = camera {
            self.follow(camera);
        }
    }

    fn start_over(&mut self, document: &Document, time: f64) {
        self.settings = document.outline.settings.clone();
        self.shapes = document.shapes.clone();
        self.sketch = None;
        self.undo_stack = UndoStack::default();
        self.baselines = Baselines::new(&self.settings);
        self.save_path = files::scene_file_for(document.path()).display().to_string();
        self.clock.jump_to(time);
    }

    /// After a reload, what the file changed comes from the file, and the window's other changes stay.
    fn carry_over(&mut self, old: &Document, new: &Document, new_recipe: Option<&Recipe>) {
        let old_settings = &old.outline.settings;
        let new_settings = &new.outline.settings;
        let typed = self.settings_typed_into(new_recipe);
        self.settings = self.settings.merged(old_settings, new_settings);
        saving::copy_values(&typed, new_settings, &mut self.settings);
        self.baselines.follow_reload(old_settings, new_settings, &typed);
        let [old_record, new_record] = [old, new].map(|document| &document.outline.recipe.shapes);
        self.shapes = Arc::new(new_record.follow_reload(old_record, new.path(), &self.shapes));
        if let Some(followed) = self.followed.take() {
            self.followed = new.outline.cameras.iter().find(|camera| camera.name == followed.name).cloned();
        }
    }

    /// The settings of the overrides that [`Action::Set`] has added since the last load.
    fn settings_typed_into(&self, new_recipe: Option<&Recipe>) -> Vec<&'static Setting> {
        let Some((old, new)) = self.recipe.as_ref().zip(new_recipe) else { return Vec::new() };
        let added = new.sets.iter().skip(old.sets.len());
        added.filter_map(|set| Setting::named(set.split('=').next()?)).collect()
    }

    pub fn follow(&mut self, camera: Camera) {
        let Some(document) = &self.document else { return };
        self.rig.camera = document.outline.camera_at(&camera, self.clock.time);
        // A guess, which stays if the camera looks at nothing.
        let to_center = self.rig.camera.eye.distance(document.center());
        self.rig.distance = to_center.max(document.size() * MIN_GUESSED_DISTANCE);
        self.followed = Some(camera);
        self.is_steered = false;
        let ray = self.rig.ray(self.rig.principal_point());
        self.ask(Job::Pick { ray, turns: false });
    }

    /// The rig, for a movement by the user.
    pub fn steer(&mut self) -> &mut Rig {
        self.followed = None;
        self.is_steered = true;
        &mut self.rig
    }

    /// Asks for the surface at a point of the picture to become the pivot.
    pub fn pick(&mut self, point: DVec2) {
        let ray = self.steer().ray(point);
        self.ask(Job::Pick { ray, turns: true });
    }

    /// Takes the answer to [`pick`](Self::pick).
    pub fn focus(&mut self, point: DVec3, turns: bool) {
        let eye = self.rig.camera.eye;
        if turns {
            self.rig.camera.rotation = Camera::look_at(eye, point).rotation;
        }
        self.rig.set_distance(eye.distance(point));
    }

    /// The seconds until the last keyframe has passed, every circling camera is back and every track is whole.
    pub fn duration(&self) -> f64 {
        let of_scene = self.document.as_ref().map_or(0.0, |document| document.duration);
        of_scene.max(self.settings.keyframes.end())
    }

    /// Moves time, and the followed camera with it.
    pub fn tick(&mut self) {
        let Some(document) = &self.document else { return };
        self.clock.tick(self.duration());
        if let Some(camera) = &self.followed {
            self.rig.camera = document.outline.camera_at(camera, self.clock.time);
        }
    }

    /// Changes a setting. One with keyframes gets a keyframe now.
    pub fn change(&mut self, setting: &Setting, value: Value) {
        if self.settings.keyframes.animates(setting.key) {
            self.add_keyframe(setting, value);
        } else if let Err(error) = setting.set(&mut self.settings, value) {
            self.notify(error.to_string());
        }
    }

    /// Time stops, or dragging a slider would leave a trail of keyframes.
    pub fn add_keyframe(&mut self, setting: &Setting, value: Value) {
        self.clock.pause_for_keyframe();
        let was_smooth = self.settings.keyframes.is_smooth(setting.key);
        match self.settings.keyframes.add(setting.key, self.clock.time, value) {
            Ok(()) if was_smooth => self.ease_keyframes(setting, Ease::Smooth),
            Ok(()) => {}
            Err(error) => self.notify(error.to_string()),
        }
    }

    /// Gives every keyframe of a setting this ease.
    pub fn ease_keyframes(&mut self, setting: &Setting, ease: Ease) {
        let keyframes = &mut self.settings.keyframes;
        let times: Vec<f64> = keyframes.times_of(setting.key).collect();
        for time in times {
            // It fails only where there is no keyframe.
            keyframes.set_ease(setting.key, time, ease).ok();
        }
    }

    pub fn screenshot(&mut self) {
        let mut request = self.full_request();
        request.options.size = self.window_size;
        self.ask(Job::Screenshot(request));
    }

    pub fn report_saved(&mut self, saved: crate::Result<PathBuf>) {
        match saved {
            Ok(path) => self.notify(format!("Saved {}", path.display())),
            Err(error) => self.complain(&error),
        }
    }

    pub fn ask(&mut self, job: Job) {
        self.jobs.push(job);
    }

    /// Shows an error until it is mended or dismissed, and logs it.
    pub fn complain(&mut self, error: &Error) {
        tracing::warn!("{error}");
        self.problem = Some(error.to_string());
    }

    /// Shows a message for a moment.
    pub fn notify(&mut self, text: String) {
        self.notice = Some(Notice { text, posted: Instant::now() });
    }

    pub fn is_panel_open(&self, window: egui::Rect) -> bool {
        let has_room = window.width() >= MIN_SIZE_FOR_PANEL.x && window.height() >= MIN_SIZE_FOR_PANEL.y;
        self.shows_panel.unwrap_or(has_room)
    }

    pub fn title(&self) -> String {
        match self.document.as_ref().and_then(Document::path).and_then(Path::file_name) {
            Some(name) => format!("{} - snowcity", printable(&name.to_string_lossy())),
            None => "snowcity".into(),
        }
    }
}
