//! The thread that owns the renderer, so that a slow frame or a new pipeline does not hold up the panel.

use super::baking::Bake;
use super::news::{Drawn, Mailbox, News};
use super::threads::Joined;
use super::{files, pick};
use crate::{Camera, RenderOptions, Renderer, Result, Settings};
use glam::DVec3;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

/// After this long without a job, the last frame is there to stay.
const PAUSE: Duration = Duration::from_millis(100);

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
    /// Waits for the last frame, and draws it again if it has holes.
    Settle,
    Recompile,
    /// Finds what a ray hits first. `turns` comes back with the answer.
    Pick {
        origin: DVec3,
        direction: DVec3,
        turns: bool,
    },
    Screenshot(Request),
    Bake(Box<Bake>),
}

pub(super) struct Drawing {
    // Dropped first, which ends the thread once it has done every job.
    jobs: Sender<Job>,
    _thread: Joined,
}

impl Drawing {
    pub fn new(mailbox: Mailbox) -> Self {
        let (jobs, queue) = mpsc::channel();
        Self { jobs, _thread: Joined::spawn(move || serve(queue, &mailbox)) }
    }

    pub fn send(&self, job: Job) {
        // This fails only if the thread has panicked, which has been printed.
        self.jobs.send(job).ok();
    }
}

fn serve(queue: Receiver<Job>, mailbox: &Mailbox) {
    let mut current: Option<Box<Renderer>> = None;
    let mut baker = None;
    let mut is_unsettled = false;
    loop {
        let job = match queue.recv_timeout(if is_unsettled { PAUSE } else { Duration::MAX }) {
            Ok(job) => job,
            Err(RecvTimeoutError::Timeout) => Job::Settle,
            Err(RecvTimeoutError::Disconnected) => return,
        };
        is_unsettled = match job {
            Job::Draw(_) => true,
            Job::Recompile | Job::Pick { .. } | Job::Bake(_) => is_unsettled,
            Job::Replace(_) | Job::Settle | Job::Screenshot(_) => false,
        };
        match (job, &mut current) {
            (Job::Replace(new), _) => current = Some(new),
            (Job::Bake(bake), Some(renderer)) => {
                // The last bake has ended, so joining its thread takes no time.
                drop(baker.replace(bake.spawn(renderer.scene().clone(), mailbox.clone())));
            }
            (job, Some(renderer)) => {
                if let Some(news) = work(renderer, job) {
                    mailbox.post(news);
                }
            }
            (_, None) => {}
        }
    }
}

fn work(renderer: &mut Renderer, job: Job) -> Option<News> {
    match job {
        Job::Replace(_) | Job::Bake(_) => None,
        Job::Draw(request) => Some(News::Drawn(draw(renderer, &request))),
        Job::Settle => Some(News::Settled(renderer.settle().and_then(|()| last_drawn(renderer)))),
        Job::Recompile => Some(News::Recompiled(recompile(renderer))),
        Job::Pick { origin, direction, turns } => {
            let distance = pick::distance(renderer.scene(), origin, direction)?;
            Some(News::Picked { point: origin + direction * distance, turns })
        }
        Job::Screenshot(request) => Some(News::Saved(screenshot(renderer, &request))),
    }
}

fn prepare(renderer: &mut Renderer, request: &Request) -> Result<()> {
    *renderer.settings_mut() = request.settings.clone();
    renderer.set_options(request.options.clone())
}

/// The window may show the picture meanwhile. Each frame is one submission to one queue, so it sees a whole one.
fn draw(renderer: &mut Renderer, request: &Request) -> Result<Drawn> {
    prepare(renderer, request)?;
    renderer.draw(&request.camera, request.time)?;
    last_drawn(renderer)
}

fn last_drawn(renderer: &mut Renderer) -> Result<Drawn> {
    Ok(Drawn { picture: renderer.picture()?, reports: renderer.take_reports() })
}

fn recompile(renderer: &mut Renderer) -> Result<Vec<PathBuf>> {
    renderer.reload_shaders()?;
    Ok(renderer.shader_files().to_vec())
}

fn screenshot(renderer: &mut Renderer, request: &Request) -> Result<PathBuf> {
    prepare(renderer, request)?;
    let image = renderer.render(&request.camera, request.time)?;
    // A still's samples are not frames of the graph.
    renderer.take_reports();
    files::write_screenshot(&image)
}
