//! The thread that owns the renderer, so that a slow frame or a new pipeline does not hold up the panel.

use super::baking::Bake;
use super::files;
use super::pick::{Picker, Ray};
use super::placed::{Placed, Shown};
use super::probe::Probe;
use super::threads::Joined;
use super::worker_events::{Drawn, EventSender, WorkerEvent};
use crate::output::Metadata;
use crate::{Camera, Error, RenderOptions, Renderer, Result, Settings, World};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

/// After this long without a job, the last frame is there to stay.
const PAUSE: Duration = Duration::from_millis(100);

/// All that a frame depends on, beside the scene.
#[derive(Clone, PartialEq)]
pub(super) struct Request {
    pub settings: Settings,
    pub shown: Shown,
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
        ray: Ray,
        turns: bool,
    },
    Touch(Probe),
    Hover(Probe),
    Screenshot(Request),
    Bake(Box<Bake>),
}

pub(super) struct Drawing {
    // Dropped first, which ends the thread once it has done every job.
    jobs: Sender<Job>,
    _thread: Joined,
}

impl Drawing {
    pub fn new(sender: EventSender) -> Self {
        let (jobs, queue) = mpsc::channel();
        Self { jobs, _thread: Joined::spawn(move || serve(queue, &sender)) }
    }

    pub fn send(&self, job: Job) {
        // This fails only if the thread has panicked, which has been printed.
        self.jobs.send(job).ok();
    }
}

fn serve(queue: Receiver<Job>, sender: &EventSender) {
    let mut current: Option<Stage> = None;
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
            Job::Recompile | Job::Pick { .. } | Job::Touch(_) | Job::Hover(_) | Job::Bake(_) => is_unsettled,
            Job::Replace(_) | Job::Settle | Job::Screenshot(_) => false,
        };
        match (job, &mut current) {
            (Job::Replace(new), _) => current = Some(Stage::new(*new)),
            (Job::Bake(bake), Some(stage)) => match stage.show_whole(&bake.shown) {
                // The last bake has ended, so joining its thread takes no time.
                Ok(()) => drop(baker.replace(bake.spawn(stage.renderer.scene().clone(), sender.clone()))),
                Err(error) => drop(sender.send(WorkerEvent::Baked(Err(error)))),
            },
            (job, Some(stage)) => {
                if let Some(event) = stage.work(job) {
                    sender.send(event);
                }
            }
            (job, None) => {
                if let Some(event) = without_scene(&job) {
                    sender.send(event);
                }
            }
        }
    }
}

/// The answer, for a job that someone waits for, while the window starts again.
fn without_scene(job: &Job) -> Option<WorkerEvent> {
    let refusal = || Err(Error::Input("the scene is not loaded yet".into()));
    match job {
        Job::Touch(_) => Some(WorkerEvent::Touched(Vec::new())),
        Job::Hover(_) => Some(WorkerEvent::Hovered(None)),
        Job::Screenshot(_) => Some(WorkerEvent::Saved(refusal())),
        Job::Bake(_) => Some(WorkerEvent::Baked(refusal())),
        Job::Replace(_) | Job::Draw(_) | Job::Settle | Job::Recompile | Job::Pick { .. } => None,
    }
}

/// The renderer of the scene on show, and what this thread keeps about that scene.
struct Stage {
    renderer: Renderer,
    picker: Picker,
    placed: Placed,
}

impl Stage {
    fn new(renderer: Renderer) -> Self {
        Self { picker: Picker::new(renderer.scene()), placed: Placed::of(renderer.scene()), renderer }
    }

    fn work(&mut self, job: Job) -> Option<WorkerEvent> {
        let Self { renderer, picker, .. } = self;
        match job {
            Job::Replace(_) | Job::Bake(_) => None,
            Job::Draw(request) => Some(WorkerEvent::Drawn(self.draw(&request))),
            Job::Settle => Some(WorkerEvent::Settled(renderer.settle().and_then(|()| last_drawn(renderer)))),
            Job::Recompile => Some(WorkerEvent::Recompiled(recompile(renderer))),
            Job::Pick { ray, turns } => Some(WorkerEvent::Picked {
                point: picker.hits(renderer.scene(), &ray).first()?.position,
                turns,
            }),
            Job::Touch(probe) => Some(WorkerEvent::Touched(probe.run(picker, renderer.scene()))),
            Job::Hover(probe) => Some(WorkerEvent::Hovered(probe.run(picker, renderer.scene()).pop())),
            Job::Screenshot(request) => Some(WorkerEvent::Saved(self.screenshot(&request))),
        }
    }

    fn show(&mut self, shown: &Shown) -> Result<()> {
        self.placed.update(self.renderer.world_mut(), shown)
    }

    fn show_whole(&mut self, shown: &Shown) -> Result<()> {
        self.take_in(World::wait_for_arrivals);
        self.show(shown)
    }

    /// The picker needs the scene's meshes, which are there only once all have arrived.
    fn take_in(&mut self, take: fn(&mut World)) {
        let was_arriving = self.renderer.world().is_arriving();
        take(self.renderer.world_mut());
        if was_arriving && !self.renderer.world().is_arriving() {
            self.picker = Picker::new(self.renderer.scene());
        }
    }

    fn prepare(&mut self, request: &Request) -> Result<()> {
        *self.renderer.settings_mut() = request.settings.clone();
        self.show(&request.shown)?;
        self.renderer.set_options(request.options.clone())
    }

    /// The window may show the picture meanwhile. Each frame is one submission to one queue, so it sees a whole one.
    fn draw(&mut self, request: &Request) -> Result<Drawn> {
        self.take_in(World::take_arrivals);
        self.prepare(request)?;
        self.renderer.draw(&request.camera, request.time)?;
        last_drawn(&mut self.renderer)
    }

    fn screenshot(&mut self, request: &Request) -> Result<PathBuf> {
        self.take_in(World::wait_for_arrivals);
        self.prepare(request)?;
        let image = self.renderer.render(&request.camera, request.time)?;
        // A still's samples are not frames of the graph.
        self.renderer.take_reports();
        files::write_screenshot(&image, &Metadata::of(self.renderer.scene()))
    }
}

fn last_drawn(renderer: &mut Renderer) -> Result<Drawn> {
    Ok(Drawn {
        picture: renderer.picture()?,
        reports: renderer.take_reports(),
        is_arriving: renderer.world().is_arriving(),
        expects_more: renderer.world().expects_more(),
    })
}

fn recompile(renderer: &mut Renderer) -> Result<Vec<PathBuf>> {
    renderer.reload_shaders()?;
    Ok(renderer.shader_files().to_vec())
}
