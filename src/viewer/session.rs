//! Passes work to the other threads, and applies what they report.

use super::drawing::{Drawing, Job, Request};
use super::loading::{Load, PREPARING, Source};
use super::options::{Start, ViewerOptions};
use super::recovery::Recovery;
use super::state::{Action, Progress, State};
use super::threads::Joined;
use super::watch::{Change, Watch};
use super::worker_events::{Drawn, EventSender, Loaded, WorkerEvent};
use crate::gpu::Image;
use crate::scene::Recipe;
use crate::{DeviceKind, Error, FrameReport, Gpu, Quality, Result, Scene, Shading};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

/// A frame that is ready this soon is shown in the redraw that asked for it. A slower one holds up nothing.
const PATIENCE: Duration = Duration::from_millis(25);
/// After the last change, anti-aliasing needs this many frames to settle. Then drawing rests.
const SETTLING_FRAMES: u32 = 32;

/// A frame, and how many times in a row it has been asked for.
struct Requested {
    request: Request,
    count: u32,
}

pub(super) struct Session {
    pub state: State,
    /// The last complete frame.
    pub picture: Option<Arc<Image>>,
    // Dropped before the threads, which then know to stop.
    events: Receiver<WorkerEvent>,
    sender: EventSender,
    drawing: Drawing,
    loader: Option<Joined>,
    next_load: Option<Source>,
    /// What is being loaded, or else what is shown; `None` for a scene built in code.
    recipe: Option<Recipe>,
    /// Such a scene, until a file takes its place.
    built: Option<Arc<Scene>>,
    /// Whether the drawing thread has a scene.
    has_renderer: bool,
    /// Whether the files of the scene on show have stopped loading.
    is_broken: bool,
    /// The camera for the next scene; `None` keeps the view.
    start: Option<Start>,
    watch: Watch,
    last_requested: Option<Requested>,
    /// The view at the last redraw, to tell whether it moves.
    last_view: Option<Request>,
    is_drawing: bool,
    /// Whether the picture has arrived since the last redraw.
    is_fresh: bool,
}

impl Session {
    pub fn new(
        gpu: &Gpu,
        source: Source,
        options: &ViewerOptions,
        sender: EventSender,
        events: Receiver<WorkerEvent>,
    ) -> Self {
        let mut session = Self {
            state: State::new(gpu, options),
            picture: None,
            events,
            drawing: Drawing::new(sender.clone()),
            loader: None,
            next_load: None,
            recipe: None,
            built: None,
            has_renderer: false,
            is_broken: false,
            start: Some(options.camera.clone()),
            watch: Watch::new(sender.clone()),
            sender,
            last_requested: None,
            last_view: None,
            is_drawing: false,
            is_fresh: false,
        };
        session.load(source);
        session
    }

    /// Loads another file. The old scene stays until the new one is ready.
    pub fn open(&mut self, path: PathBuf) {
        self.start = Some(Start::Named(None));
        self.load(Source::Files(Recipe { path: Some(path), ..Recipe::default() }));
    }

    /// Has every thread let go of what it has made on the device. All that the user has done stays.
    pub fn leave_device(&mut self) {
        self.state.baking.iter_mut().for_each(|baking| baking.wanted = None);
        self.send_jobs();
        // Dropping these waits for their threads, so all their events are in.
        self.drawing = Drawing::new(self.sender.clone());
        self.loader = None;
        self.has_renderer = false;
        while let Ok(event) = self.events.try_recv() {
            if !matches!(event, WorkerEvent::Loaded(_)) {
                // Any error comes from the failure that is being mended.
                self.apply(event).ok();
            }
        }
        self.next_load = None;
        self.picture = None;
        self.is_drawing = false;
    }

    /// After that, loads the scene onto `gpu`. It is a reload as any other, which keeps the user's changes.
    pub fn start_again(&mut self, gpu: &Gpu) {
        self.state.gpu = gpu.clone();
        self.reload(None);
    }

    fn load(&mut self, source: Source) {
        match &source {
            Source::Files(recipe) => {
                self.watch.add(recipe.path.as_slice());
                self.recipe = Some(recipe.clone());
            }
            Source::Built(scene) => self.built = Some(scene.clone()),
        }
        if self.loader.is_some() {
            self.next_load = Some(source);
            return;
        }
        self.state.loading = Some(Progress { stage: "Reading the scene", started: Instant::now() });
        let gpu = self.state.gpu.clone();
        let may_be_slow = gpu.info().kind != DeviceKind::Discrete;
        let has_effects = self.state.options.shading == Shading::Full;
        let prepares_low_quality = may_be_slow && has_effects && self.state.quality == Quality::Auto;
        let (start, shown) = (self.start.clone(), self.state.request());
        let load = Load { gpu, source, start, shown, prepares_low_quality };
        self.loader = Some(load.spawn(self.sender.clone()));
    }

    /// Loads the scene again, with `set` as one more override.
    fn reload(&mut self, set: Option<String>) {
        match (self.recipe.clone(), self.built.clone()) {
            (Some(mut recipe), _) => {
                recipe.sets.extend(set);
                self.load(Source::Files(recipe));
            }
            (None, Some(scene)) if !self.has_renderer => self.load(Source::Built(scene)),
            (None, _) => self.drawing.send(Job::Recompile),
        }
    }

    pub fn read_events(&mut self) -> Result<()> {
        while let Ok(event) = self.events.try_recv() {
            self.apply(event)?;
        }
        Ok(())
    }

    /// Does what the user and the files ask for, and gets the next frame under way.
    pub fn advance(&mut self) -> Result<()> {
        self.read_events()?;
        self.follow_files();
        for action in std::mem::take(&mut self.state.actions) {
            match action {
                Action::Open(path) => self.open(path),
                Action::Set(set) => self.reload(Some(set)),
            }
        }
        self.send_jobs();
        self.state.tick();
        self.note_motion();
        // A slow frame is shown first, or it would wait in the queue behind the next.
        if !self.is_fresh
            && let Some(next) = self.next_frame()
        {
            self.draw(next)?;
        }
        self.is_fresh = false;
        Ok(())
    }

    /// Any change counts but the passing of time, or falling snow would never let the picture rest.
    fn note_motion(&mut self) {
        let view = self.state.full_request();
        let has_moved = self.last_view.take().is_some_and(|last| {
            let time = if self.state.clock.is_playing { view.time } else { last.time };
            Request { time, ..last } != view
        });
        self.last_view = Some(view);
        self.state.governor.note_view(has_moved, Instant::now());
    }

    pub fn send_jobs(&mut self) {
        for job in self.state.jobs.drain(..) {
            self.drawing.send(job);
        }
    }

    fn follow_files(&mut self) {
        let has_error = self.is_broken || self.state.problem.is_some();
        let is_scene_current = self.loader.is_none() && !self.is_broken;
        match self.watch.take_change(has_error) {
            Some(Change::Shaders) if is_scene_current => self.drawing.send(Job::Recompile),
            Some(_) => self.reload(None),
            None => {}
        }
    }

    /// Asks for a frame, and waits for it for as long as [`PATIENCE`].
    fn draw(&mut self, frame: Requested) -> Result<()> {
        self.drawing.send(Job::Draw(frame.request.clone()));
        self.last_requested = Some(frame);
        self.is_drawing = true;
        let deadline = Instant::now() + PATIENCE;
        while self.is_drawing {
            let time_left = deadline.saturating_duration_since(Instant::now());
            let Ok(event) = self.events.recv_timeout(time_left) else { break };
            self.apply(event)?;
        }
        Ok(())
    }

    /// How long until [`advance`](Self::advance) has something to do, events aside.
    pub fn next_step(&self) -> Duration {
        let is_playing = self.state.clock.is_playing && self.can_draw();
        let has_work = !self.state.actions.is_empty() || !self.state.jobs.is_empty();
        if is_playing || has_work || self.next_frame().is_some() {
            Duration::ZERO
        } else {
            let rest_in = self.state.governor.rest_in(Instant::now());
            self.watch.quiet_in().min(rest_in.unwrap_or(Duration::MAX))
        }
    }

    fn can_draw(&self) -> bool {
        self.has_renderer && !self.is_drawing
    }

    fn next_frame(&self) -> Option<Requested> {
        if !self.can_draw() {
            return None;
        }
        let request = self.state.request();
        let count = match &self.last_requested {
            Some(last) if last.request == request => last.count + 1,
            _ => 1,
        };
        let max_count = if request.options.shading == Shading::Full { SETTLING_FRAMES } else { 1 };
        (count <= max_count).then_some(Requested { request, count })
    }

    fn apply(&mut self, event: WorkerEvent) -> Result<()> {
        match event {
            WorkerEvent::Progress { stage, files } => {
                self.watch.add(&files);
                if let Some(progress) = &mut self.state.loading {
                    progress.stage = stage;
                }
            }
            WorkerEvent::Loaded(loaded) => self.finish_loading(loaded)?,
            WorkerEvent::Drawn(drawn) => {
                self.is_drawing = false;
                self.show(drawn)?;
            }
            WorkerEvent::Settled(drawn) => self.show(drawn)?,
            WorkerEvent::Recompiled(Ok(files)) => {
                self.watch.set_shaders(&files);
                self.state.problem = None;
                self.last_requested = None;
            }
            WorkerEvent::Recompiled(Err(error)) => self.state.complain(&error),
            WorkerEvent::Picked { point, turns } => self.state.focus(point, turns),
            WorkerEvent::Touched(spots) => self.state.add_spots(spots),
            WorkerEvent::Hovered(spot) => {
                self.state.hover.spot = spot;
                self.state.hover.is_waiting = false;
            }
            WorkerEvent::Saved(saved) => self.state.report_saved(saved),
            WorkerEvent::Baking(done) => self.state.baking.iter_mut().for_each(|baking| baking.done = done),
            WorkerEvent::Baked(saved) => self.state.finish_baking(saved),
            WorkerEvent::FilesChanged(paths) => self.watch.note(paths),
        }
        Ok(())
    }

    fn show(&mut self, drawn: Result<Drawn>) -> Result<()> {
        match drawn {
            Ok(Drawn { picture, reports, is_arriving, expects_more }) => {
                if expects_more {
                    self.last_requested = None;
                }
                if !is_arriving && self.loader.is_none() {
                    self.state.loading = None;
                }
                self.picture = Some(picture);
                self.is_fresh = true;
                reports.into_iter().for_each(|report| self.note_frame(report));
            }
            Err(error @ Error::Input(_)) => self.state.complain(&error),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn note_frame(&mut self, report: FrameReport) {
        if self.state.quality == Quality::Auto {
            let gpu_time = report
                .gpu
                .as_ref()
                .and_then(|times| Duration::try_from_secs_f64(times.total_ms / 1000.0).ok());
            let time = gpu_time.unwrap_or(report.finished - report.started);
            self.state.governor.note_frame(report.started, time, Instant::now());
        }
        self.state.history.push(report);
    }

    fn finish_loading(&mut self, loaded: Result<Box<Loaded>>) -> Result<()> {
        self.loader = None;
        let is_arriving = loaded.as_ref().is_ok_and(|loaded| loaded.renderer.world().is_arriving());
        self.state.loading = self
            .state
            .loading
            .take()
            .filter(|_| is_arriving)
            .map(|progress| Progress { stage: PREPARING, ..progress });
        if let Some(source) = self.next_load.take() {
            self.load(source);
            return Ok(());
        }
        match loaded {
            Ok(loaded) => self.adopt(*loaded),
            Err(error) if self.state.document.is_none() || Recovery::may_mend(&error) => return Err(error),
            Err(error) => {
                self.state.complain(&error);
                self.is_broken |= self.recipe == self.state.recipe;
            }
        }
        self.start = None;
        let was_another_scene = self.recipe != self.state.recipe;
        self.recipe = self.state.recipe.clone();
        if was_another_scene && !self.has_renderer {
            // The old scene has left the device to make room for one that failed.
            self.reload(None);
        }
        Ok(())
    }

    fn adopt(&mut self, Loaded { renderer, document, camera }: Loaded) {
        self.watch.restart(&renderer.scene().sources, renderer.shader_files());
        // The jobs that are due name the shapes of the old scene.
        self.send_jobs();
        self.drawing.send(Job::Replace(Box::new(renderer)));
        self.state.adopt(document, camera, self.recipe.clone());
        self.built.take_if(|_| self.recipe.is_some());
        self.has_renderer = true;
        self.is_broken = false;
        self.last_requested = None;
        self.last_view = None;
    }
}
