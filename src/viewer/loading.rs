//! Loads a scene and draws its first frame on a thread.

use super::Start;
use super::document::Document;
use super::drawing::Request;
use super::threads::{Joined, Mailbox, News};
use crate::scene::Recipe;
use crate::{Camera, Error, Gpu, Renderer, Result, Scene};

pub(super) enum Source {
    Files(Recipe),
    Built(Box<Scene>),
}

pub(super) struct Loaded {
    pub renderer: Renderer,
    pub document: Document,
    /// The camera to start from; `None` keeps the view.
    pub camera: Option<Camera>,
}

pub(super) fn spawn(
    gpu: &Gpu,
    source: Source,
    start: Option<Start>,
    like: Request,
    mailbox: &Mailbox,
) -> Joined {
    let (gpu, mailbox) = (gpu.clone(), mailbox.clone());
    Joined::spawn(move || {
        mailbox.post(News::Loaded(load(&gpu, source, start, like, &mailbox).map(Box::new)));
    })
}

fn load(gpu: &Gpu, source: Source, start: Option<Start>, like: Request, mailbox: &Mailbox) -> Result<Loaded> {
    let begin = |stage, files: &[_]| match mailbox.post(News::Progress(stage, files.to_vec())) {
        true => Ok(()),
        false => Err(Error::Output("the window has closed".into())),
    };
    let scene = match source {
        Source::Files(recipe) => Scene::load(recipe.path.as_deref(), &recipe.sets)?,
        Source::Built(scene) => *scene,
    };
    begin("Building levels of detail and snow", &scene.sources)?;
    let [width, height] = like.options.size.map(f64::from);
    let document = Document::of(&scene, width / height);
    let camera = match start {
        Some(Start::Named(name)) => Some(scene.camera_for(name.as_deref(), width / height)?),
        Some(Start::Free(camera)) => Some(camera),
        None => None,
    };
    let mut renderer = Renderer::new(gpu, scene, like.options)?;

    // The first frame builds the pipelines and grows the queues.
    begin("Building pipelines", renderer.shader_files())?;
    let first = camera.as_ref().map_or(like.camera, |camera| renderer.scene().camera_at(camera, like.time));
    renderer.draw(&first, like.time)?;
    renderer.settle()?;
    renderer.take_reports();
    Ok(Loaded { renderer, document, camera })
}
