//! Loads a scene and draws its first frame on a thread.

use super::document::Document;
use super::drawing::Request;
use super::options::Start;
use super::progress::show_progress;
use super::threads::Joined;
use super::worker_events::{EventSender, Loaded, WorkerEvent};
use crate::render::Reduction;
use crate::scene::Recipe;
use crate::{Error, Gpu, RenderOptions, Renderer, Result, Scene};
use std::path::PathBuf;
use std::sync::Arc;

pub(super) const PREPARING: &str = "Building levels of detail and snow";

#[derive(Clone)]
pub(super) enum Source {
    Files(Recipe),
    Built(Arc<Scene>),
}

pub(super) struct Load {
    pub gpu: Gpu,
    pub source: Source,
    /// `None` keeps the view.
    pub start: Option<Start>,
    /// What the window shows now, and the first frame should be like.
    pub shown: Request,
    /// Whether a moving view is likely to go without effects, so that its pipelines are worth building now.
    pub prepares_low_quality: bool,
}

impl Load {
    pub fn spawn(self, sender: EventSender) -> Joined {
        Joined::spawn(move || {
            let loaded = self.run(&sender);
            sender.send(WorkerEvent::Loaded(loaded.map(Box::new)));
        })
    }

    fn run(self, sender: &EventSender) -> Result<Loaded> {
        let Self { gpu, source, start, shown, prepares_low_quality } = self;
        show_progress("");
        let scene = match source {
            Source::Files(recipe) => Scene::load(recipe.path.as_deref(), &recipe.sets)?,
            Source::Built(scene) => Arc::unwrap_or_clone(scene),
        };

        begin_stage(sender, PREPARING, &scene.sources)?;
        let [width, height] = shown.options.size.map(f64::from);
        let aspect = width / height;
        let document = Document::of(&scene, aspect);
        // A scene that is loaded again replaces the old one only once it is whole.
        let open = if start.is_some() { Renderer::arriving } else { Renderer::new };
        let camera = match start {
            Some(Start::Named(name)) => Some(scene.camera_for(name.as_deref(), aspect)?),
            Some(Start::Free(camera)) => Some(camera),
            None => None,
        };
        let mut renderer = open(&gpu, scene, shown.options.clone())?;

        // The first frame builds the pipelines and grows the queues.
        begin_stage(sender, "Building pipelines", renderer.shader_files())?;
        let first_view = match &camera {
            Some(camera) => renderer.scene().camera_at(camera, shown.time),
            None => shown.camera,
        };
        if prepares_low_quality {
            let effects = Reduction::LOW.apply(&shown.options).effects;
            renderer.set_options(RenderOptions { effects, ..shown.options.clone() })?;
            renderer.draw(&first_view, shown.time)?;
            renderer.set_options(shown.options)?;
        }
        renderer.draw(&first_view, shown.time)?;
        renderer.complete()?;
        renderer.take_reports();
        Ok(Loaded { renderer, document, camera })
    }
}

/// Fails once the window has closed, which ends the load early.
fn begin_stage(sender: &EventSender, stage: &'static str, files: &[PathBuf]) -> Result<()> {
    show_progress("");
    if sender.send(WorkerEvent::Progress { stage, files: files.to_vec() }) {
        return Ok(());
    }
    Err(Error::Output("the window has closed".into()))
}
