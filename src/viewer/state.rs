//! What the controls and the panel show and change.

use super::ViewerOptions;
use super::controls::Grab;
use super::document::{self, Document};
use super::drawing::{Job, Request};
use super::files;
use super::panel::History;
use super::rig::Rig;
use crate::output::printable;
use crate::scene::Recipe;
use crate::settings::{Setting, Value};
use crate::{Camera, Error, FrameReport, Gpu, RenderOptions, Settings};
use glam::{DVec2, DVec3, UVec2};
use std::path::PathBuf;
use std::time::Instant;

/// A larger window gets a stretched picture, so that every device can bind its buffers.
const MOST_PIXELS: f64 = 3840.0 * 2160.0;

/// What the session is asked to do.
pub(super) enum Action {
    Open(PathBuf),
    /// Loads the scene again with one more `KEY=VALUE`.
    Set(String),
    Job(Box<Job>),
}

pub(super) struct Clock {
    pub time: f64,
    pub is_playing: bool,
    pub loops: bool,
    last_tick: Instant,
}

pub(super) struct State {
    pub gpu: Gpu,
    /// `None` until the first scene has loaded.
    pub document: Option<Document>,
    /// What a change to a file loads again; `None` for a scene built in code.
    pub recipe: Option<Recipe>,
    pub settings: Settings,
    pub options: RenderOptions,
    /// In physical pixels.
    pub window_size: [u32; 2],
    /// The picture's sides as a share of the window's.
    pub resolution: f64,
    pub vsync: bool,
    pub rig: Rig,
    /// The scene's camera that the view follows, until the user moves it.
    pub followed: Option<Camera>,
    pub flies: bool,
    pub grab: Option<Grab>,
    pub clock: Clock,
    /// `None` opens it if the window has room.
    pub shows_panel: Option<bool>,
    pub save_path: String,
    pub history: History,
    /// The stage, and when loading began.
    pub loading: Option<(&'static str, Instant)>,
    pub problem: Option<String>,
    pub notice: Option<(String, Instant)>,
    pub actions: Vec<Action>,
}

impl State {
    pub fn new(gpu: &Gpu, options: &ViewerOptions) -> Self {
        let time = options.time;
        Self {
            gpu: gpu.clone(),
            document: None,
            recipe: None,
            settings: Settings::default(),
            options: options.render.clone(),
            window_size: options.render.size,
            resolution: 1.0,
            vsync: options.vsync,
            rig: Rig { camera: Camera::look_at(DVec3::Z, DVec3::ZERO), distance: 1.0, scene_size: 1.0 },
            followed: None,
            flies: false,
            grab: None,
            clock: Clock { time, is_playing: time == 0.0, loops: false, last_tick: Instant::now() },
            shows_panel: (!options.panel).then_some(false),
            save_path: String::new(),
            history: History::default(),
            loading: None,
            problem: None,
            notice: None,
            actions: Vec::new(),
        }
    }

    /// Takes on a new scene, seen from `camera`, or without one the same scene loaded again.
    pub fn adopt(&mut self, new: Document, camera: Option<Camera>, recipe: Option<Recipe>) {
        let (old, loaded) = (self.document.take(), &new.outline.settings);
        (self.problem, self.recipe, self.rig.scene_size) = (None, recipe, new.size());
        if let (Some(old), None) = (&old, &camera) {
            self.settings = document::merge(&old.outline.settings, &self.settings, loaded);
            let same = |old: Camera| new.outline.cameras.iter().find(|new| new.name == old.name).cloned();
            self.followed = self.followed.take().and_then(same);
        } else {
            self.settings = loaded.clone();
            self.save_path = files::scene_file_for(new.path()).display().to_string();
            self.clock.time = if old.is_some() { 0.0 } else { self.clock.time };
            self.clock.last_tick = Instant::now();
        }
        self.document = Some(new);
        camera.into_iter().for_each(|camera| self.follow(camera));
    }

    pub fn follow(&mut self, camera: Camera) {
        let Some(document) = &self.document else { return };
        self.rig.camera = document.outline.camera_at(&camera, self.clock.time);
        // A guess, which stays if the camera looks at nothing.
        let center = document.outline.origin + document.bounds.center().as_dvec3();
        self.rig.distance = self.rig.camera.eye.distance(center).max(document.size() * 0.01);
        self.followed = Some(camera);
        self.pick(DVec2::ZERO);
    }

    /// The rig, for a movement by the user.
    pub fn steer(&mut self) -> &mut Rig {
        self.followed = None;
        &mut self.rig
    }

    /// Asks for the surface at a point of the picture to become the pivot.
    pub fn pick(&mut self, point: DVec2) {
        let (from, direction) = self.rig.ray(point);
        if point != DVec2::ZERO {
            self.followed = None;
        }
        self.ask(Job::Pick(from, direction, point != DVec2::ZERO));
    }

    /// Takes the answer to [`pick`](Self::pick).
    pub fn focus(&mut self, point: DVec3, turns: bool) {
        let camera = &mut self.rig.camera;
        if turns {
            camera.rotation = Camera::look_at(camera.eye, point).rotation;
        }
        let distance = camera.eye.distance(point);
        self.rig.set_distance(distance);
    }

    /// The seconds until the last keyframe has passed and every circling camera is back.
    pub fn duration(&self) -> f64 {
        self.document.as_ref().map_or(0.0, |it| it.outline.duration()).max(self.settings.keyframes.end())
    }

    /// Moves time, and the followed camera with it.
    pub fn tick(&mut self) {
        let (duration, clock) = (self.duration(), &mut self.clock);
        let elapsed = std::mem::replace(&mut clock.last_tick, Instant::now()).elapsed();
        let Some(document) = &self.document else { return };
        if clock.is_playing {
            clock.time += elapsed.as_secs_f64();
            if clock.loops && duration > 0.0 {
                clock.time %= duration;
            }
        }
        if let Some(camera) = &self.followed {
            self.rig.camera = document.outline.camera_at(camera, clock.time);
        }
    }

    pub fn play_or_pause(&mut self) {
        self.clock = Clock { is_playing: !self.clock.is_playing, last_tick: Instant::now(), ..self.clock };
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
        (self.clock.is_playing, self.clock.time) =
            (false, (self.clock.time.max(0.0) * 100.0).round() / 100.0);
        if let Err(error) = self.settings.keyframes.add(setting.key, self.clock.time, value) {
            self.notify(error.to_string());
        }
    }

    /// The frame that the window should show now.
    pub fn request(&self) -> Request {
        let window = UVec2::from(self.window_size).as_dvec2();
        let most = (MOST_PIXELS / window.element_product()).sqrt().min(8192.0 / window.max_element());
        let size = (window * self.resolution.min(most)).as_uvec2().max(UVec2::ONE).into();
        let (settings, camera) = (self.settings.clone(), self.rig.camera.clone());
        Request {
            settings,
            options: RenderOptions { size, ..self.options.clone() },
            camera,
            time: self.clock.time,
        }
    }

    pub fn screenshot(&mut self) {
        let mut request = self.request();
        request.options.size = self.window_size;
        self.ask(Job::Screenshot(request));
    }

    /// Saves the settings, and the view unless it is one of the scene's cameras.
    pub fn save(&mut self) {
        let view = Camera { name: String::new(), ..self.rig.camera.clone() };
        let is_own = self.followed.as_ref().is_none_or(|camera| camera.name.is_empty());
        let job = Job::Save(self.save_path.trim().into(), self.settings.clone(), is_own.then_some(view));
        self.ask(job);
    }

    fn ask(&mut self, job: Job) {
        self.actions.push(Action::Job(Box::new(job)));
    }

    pub fn record(&mut self, reports: Vec<FrameReport>) {
        reports.into_iter().filter(|report| report.complete).for_each(|report| self.history.push(report));
    }

    /// Shows an error until it is mended or dismissed, and logs it.
    pub fn complain(&mut self, error: &Error) {
        tracing::warn!("{error}");
        self.problem = Some(error.to_string());
    }

    /// Shows a message for a moment.
    pub fn notify(&mut self, message: String) {
        self.notice = Some((message, Instant::now()));
    }

    pub fn scene_name(&self) -> Option<String> {
        let name = self.document.as_ref()?.path()?.file_name()?;
        Some(printable(&name.to_string_lossy()))
    }

    pub fn title(&self) -> String {
        self.scene_name().map_or("snowcity".into(), |name| format!("{name} - snowcity"))
    }
}
