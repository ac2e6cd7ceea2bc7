//! Bakes on a thread with a renderer of its own, so that the picture goes on moving.

use super::drawing::Job;
use super::files;
use super::placed::Shown;
use super::state::State;
use super::threads::Joined;
use super::worker_events::{EventSender, WorkerEvent};
use crate::{BakeOptions, Error, Gpu, RenderOptions, Renderer, Result, Scene, Settings};
use glam::Vec3Swizzles;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

/// A bake that is under way.
pub(super) struct Baking {
    /// From 0 to 1.
    pub done: f64,
    /// Taking this away stops it.
    pub wanted: Option<Arc<()>>,
}

impl State {
    /// Bakes the snow as the window shows it now.
    pub fn bake(&mut self) {
        if self.baking.is_some() {
            return;
        }
        let pivot = self.rig.pivot().xz();
        let area = self.bake_width.map(|width| [pivot - width / 2.0, pivot + width / 2.0]);
        let wanted = Arc::new(());
        self.ask(Job::Bake(Box::new(Bake {
            gpu: self.gpu.clone(),
            settings: self.settings.clone(),
            shown: self.shown(),
            options: BakeOptions { area, detail: self.bake_detail, time: self.clock.time },
            wanted: Arc::downgrade(&wanted),
        })));
        self.baking = Some(Baking { done: 0.0, wanted: Some(wanted) });
    }

    pub fn finish_baking(&mut self, saved: Result<PathBuf>) {
        let was_stopped = self.baking.take().is_some_and(|baking| baking.wanted.is_none());
        match saved {
            Err(_) if was_stopped => {}
            Err(Error::BakeTooLarge { cause, area: [min, max], detail }) => {
                let width = (max - min).min_element();
                let coarser =
                    detail.map(|detail| format!(", or Bake detail to {detail} m")).unwrap_or_default();
                self.complain(&Error::Input(format!(
                    "{cause}; under Files, set Bake width to {width} m{coarser}"
                )));
            }
            saved => self.report_saved(saved),
        }
    }
}

/// What the thread needs.
pub(super) struct Bake {
    pub gpu: Gpu,
    pub settings: Settings,
    pub shown: Shown,
    pub options: BakeOptions,
    /// The bake stops once nothing holds this.
    pub wanted: Weak<()>,
}

impl Bake {
    pub fn spawn(self, scene: Scene, sender: EventSender) -> Joined {
        Joined::spawn(move || {
            let saved = self.run(Scene { settings: self.settings.clone(), ..scene }, &sender);
            sender.send(WorkerEvent::Baked(saved));
        })
    }

    fn run(&self, scene: Scene, sender: &EventSender) -> Result<PathBuf> {
        self.options.check(&scene)?;
        let mut renderer = Renderer::new(&self.gpu, scene, RenderOptions::default())?;
        let snow = renderer.bake_with_progress(&self.options, |done| {
            let goes_on = self.wanted.strong_count() > 0 && sender.send(WorkerEvent::Baking(done));
            if goes_on { Ok(()) } else { Err(Error::Output("the bake was stopped".into())) }
        })?;
        if snow.meshes.is_empty() {
            return Err(Error::Input("there is no snow to bake".into()));
        }
        files::write_snow(&snow)
    }
}
