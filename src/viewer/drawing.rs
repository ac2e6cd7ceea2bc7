//! The thread that owns the renderer, so that a slow frame or a new pipeline does not hold up the panel.

use super::threads::{Joined, Mailbox, News};
use super::{files, pick};
use crate::gpu::Image;
use crate::{Camera, RenderOptions, Renderer, Result, Settings};
use glam::DVec3;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

/// All that a frame depends on, beside the scene.
#[derive(Clone, PartialEq)]
pub(super) struct Request {
    pub settings: Settings,
    pub options: RenderOptions,
    pub camera: Camera,
    pub time: f64,
}

pub(super) enum Job {
    Replace(Box<Renderer>),
    Draw(Request),
    Recompile,
    /// Finds what a ray from this point, in this direction, hits first. The flag comes back with it.
    Pick(DVec3, DVec3, bool),
    Screenshot(Request),
    Save(PathBuf, Settings, Option<Camera>),
}

pub(super) struct Drawing {
    // Dropped first, which ends the thread once it has done every job.
    jobs: Sender<Job>,
    _thread: Joined,
}

impl Drawing {
    pub fn new(mailbox: Mailbox) -> Self {
        let (jobs, queue) = mpsc::channel();
        let work = move || {
            let (mut renderer, mut picture) = (None, None);
            for job in queue {
                let news = match (job, &mut renderer) {
                    (Job::Replace(new), old) => {
                        *old = Some(new);
                        None
                    }
                    (job, renderer) => renderer.as_mut().and_then(|it| work(it, &mut picture, job)),
                };
                news.map(|news| mailbox.post(news));
            }
        };
        Self { jobs, _thread: Joined::spawn(work) }
    }

    pub fn send(&self, job: Job) {
        // This fails only if the thread has panicked, which has been printed.
        self.jobs.send(job).ok();
    }
}

fn work(renderer: &mut Renderer, picture: &mut Option<Arc<Image>>, job: Job) -> Option<News> {
    Some(match job {
        Job::Replace(_) => return None,
        Job::Draw(request) => {
            let drawn = draw(renderer, request, picture.take());
            News::Drawn(drawn.map(|drawn| (picture.insert(drawn).clone(), renderer.take_reports())))
        }
        Job::Recompile => {
            News::Recompiled(renderer.reload_shaders().map(|()| renderer.shader_files().to_vec()))
        }
        Job::Pick(from, along, turns) => {
            News::Picked(from + along * pick::distance(renderer.scene(), from, along)?, turns)
        }
        Job::Screenshot(request) => News::Saved(screenshot(renderer, request)),
        Job::Save(path, settings, camera) => {
            *renderer.settings_mut() = settings;
            News::Saved(renderer.scene().save_settings(&path, camera.as_ref()).map(|()| path))
        }
    })
}

fn prepare(renderer: &mut Renderer, request: Request) -> Result<(Camera, f64)> {
    *renderer.settings_mut() = request.settings;
    renderer.set_options(request.options)?;
    Ok((request.camera, request.time))
}

/// The window may be reading `shown` meanwhile. Each is one submission to one queue, so it sees a whole frame.
fn draw(renderer: &mut Renderer, request: Request, shown: Option<Arc<Image>>) -> Result<Arc<Image>> {
    let (camera, time) = prepare(renderer, request)?;
    renderer.draw(&camera, time)?;
    renderer.copy_picture(shown)
}

fn screenshot(renderer: &mut Renderer, request: Request) -> Result<PathBuf> {
    let (camera, time) = prepare(renderer, request)?;
    let image = renderer.render(&camera, time)?;
    renderer.take_reports();
    files::write_screenshot(&image)
}
