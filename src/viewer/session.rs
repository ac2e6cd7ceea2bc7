//! Passes work to the other threads, and applies what they report.

use super::drawing::{Drawing, Job, Request};
use super::loading::{self, Loaded, Source};
use super::state::{Action, State};
use super::threads::{Joined, Mailbox, News};
use super::watch::{Change, Watch};
use super::{Start, ViewerOptions};
use crate::gpu::Image;
use crate::scene::Recipe;
use crate::{Error, Gpu, Result};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

/// A frame that is ready this soon is shown in the redraw that asked for it. A slower one holds up nothing.
const PATIENCE: Duration = Duration::from_millis(25);
/// After the last change, anti-aliasing needs this many frames to settle. Then drawing rests.
const SETTLING_FRAMES: u32 = 32;

pub(super) struct Session {
    pub state: State,
    /// The last complete frame.
    pub picture: Option<Arc<Image>>,
    // Dropped before the threads, which then know to stop.
    news: Receiver<News>,
    mailbox: Mailbox,
    gpu: Gpu,
    drawing: Drawing,
    loader: Option<Joined>,
    next_load: Option<Source>,
    /// What is being loaded, or else what is shown; `None` for a scene built in code.
    recipe: Option<Recipe>,
    /// Whether the files of the scene on show have stopped loading.
    is_broken: bool,
    /// The camera for the next scene; `None` keeps the view.
    start: Option<Start>,
    watch: Watch,
    /// The last frame asked for, and how often it has been.
    requested: Option<(Request, u32)>,
    is_drawing: bool,
    /// Whether the picture has arrived since the last redraw.
    is_fresh: bool,
}

impl Session {
    pub fn new(gpu: &Gpu, source: Source, options: &ViewerOptions, post: (Mailbox, Receiver<News>)) -> Self {
        let (mailbox, news) = post;
        let mut session = Self {
            state: State::new(gpu, options),
            picture: None,
            news,
            gpu: gpu.clone(),
            drawing: Drawing::new(mailbox.clone()),
            loader: None,
            next_load: None,
            recipe: None,
            is_broken: false,
            start: Some(options.camera.clone()),
            watch: Watch::new(mailbox.clone()),
            mailbox,
            requested: None,
            is_drawing: false,
            is_fresh: false,
        };
        session.load(source);
        session
    }

    /// Loads another file. The old scene stays until the new one is ready.
    pub fn open(&mut self, path: PathBuf) {
        self.start = Some(Start::Named(None));
        self.load(Source::Files(Recipe { path: Some(path), sets: Vec::new() }));
    }

    fn load(&mut self, source: Source) {
        if let Source::Files(recipe) = &source {
            self.watch.add(recipe.path.as_slice());
            self.recipe = Some(recipe.clone());
        }
        if self.loader.is_some() {
            self.next_load = Some(source);
        } else {
            self.state.loading = Some(("Reading the scene", Instant::now()));
            let first_frame = self.state.request();
            self.loader =
                Some(loading::spawn(&self.gpu, source, self.start.clone(), first_frame, &self.mailbox));
        }
    }

    fn reload(&mut self, set: Option<String>) {
        match self.recipe.clone() {
            Some(mut recipe) => {
                recipe.sets.extend(set);
                self.load(Source::Files(recipe));
            }
            None => self.drawing.send(Job::Recompile),
        }
    }

    pub fn read_news(&mut self) -> Result<()> {
        while let Ok(news) = self.news.try_recv() {
            self.apply(news)?;
        }
        Ok(())
    }

    /// Does what the user and the files ask for, and gets the next frame under way.
    pub fn advance(&mut self) -> Result<()> {
        self.read_news()?;
        match self.watch.take_change(self.is_broken || self.state.problem.is_some()) {
            Some(Change::Shaders) if self.loader.is_none() && !self.is_broken => {
                self.drawing.send(Job::Recompile)
            }
            Some(_) => self.reload(None),
            None => {}
        }
        for action in std::mem::take(&mut self.state.actions) {
            match action {
                Action::Open(path) => self.open(path),
                Action::Set(set) => self.reload(Some(set)),
                Action::Job(job) => self.drawing.send(*job),
            }
        }
        self.state.tick();
        // A slow frame is shown first, or it would wait in the queue behind the next.
        if let Some(next) = self.next_frame().filter(|_| !self.is_fresh) {
            self.drawing.send(Job::Draw(next.0.clone()));
            (self.requested, self.is_drawing) = (Some(next), true);
            let deadline = Instant::now() + PATIENCE;
            while self.is_drawing
                && let Ok(news) = self.news.recv_timeout(deadline.saturating_duration_since(Instant::now()))
            {
                self.apply(news)?;
            }
        }
        self.is_fresh = false;
        Ok(())
    }

    /// How long until [`advance`](Self::advance) has something to do, news aside.
    pub fn next_step(&self) -> Duration {
        let is_playing = self.state.clock.is_playing && self.state.document.is_some() && !self.is_drawing;
        if is_playing || self.next_frame().is_some() || !self.state.actions.is_empty() {
            Duration::ZERO
        } else {
            self.watch.quiet_in()
        }
    }

    fn next_frame(&self) -> Option<(Request, u32)> {
        self.state.document.as_ref().filter(|_| !self.is_drawing)?;
        let request = self.state.request();
        let repeats = self.requested.as_ref().filter(|last| last.0 == request).map_or(0, |last| last.1);
        let wanted = if request.options.shading == crate::Shading::Full { SETTLING_FRAMES } else { 1 };
        (repeats < wanted).then_some((request, repeats + 1))
    }

    fn apply(&mut self, news: News) -> Result<()> {
        match news {
            News::Progress(stage, files) => {
                self.watch.add(&files);
                self.state.loading = self.state.loading.map(|(_, since)| (stage, since));
            }
            News::Loaded(loaded) => self.finish_loading(loaded)?,
            News::Drawn(drawn) => {
                self.is_drawing = false;
                match drawn {
                    Ok((picture, reports)) => {
                        (self.picture, self.is_fresh) = (Some(picture), true);
                        self.state.record(reports);
                    }
                    Err(error @ Error::Input(_)) => self.state.complain(&error),
                    Err(error) => return Err(error),
                }
            }
            News::Recompiled(Ok(files)) => {
                self.watch.set_shaders(&files);
                (self.state.problem, self.requested) = (None, None);
            }
            News::Picked(point, turns) => self.state.focus(point, turns),
            News::Saved(Ok(path)) => self.state.notify(format!("Saved {}", path.display())),
            News::Recompiled(Err(error)) | News::Saved(Err(error)) => self.state.complain(&error),
            News::Changed(paths) => self.watch.note(paths),
        }
        Ok(())
    }

    fn finish_loading(&mut self, loaded: Result<Box<Loaded>>) -> Result<()> {
        (self.loader, self.state.loading) = (None, None);
        if let Some(source) = self.next_load.take() {
            self.load(source);
            return Ok(());
        }
        match loaded.map(|loaded| *loaded) {
            Ok(Loaded { renderer, document, camera }) => {
                self.watch.restart(&renderer.scene().sources, renderer.shader_files());
                self.drawing.send(Job::Replace(Box::new(renderer)));
                self.state.adopt(document, camera, self.recipe.clone());
                (self.is_broken, self.requested) = (false, None);
            }
            Err(error) if self.state.document.is_none() => return Err(error),
            Err(error) => {
                self.state.complain(&error);
                self.is_broken |= self.recipe == self.state.recipe;
            }
        }
        (self.start, self.recipe) = (None, self.state.recipe.clone());
        Ok(())
    }
}
