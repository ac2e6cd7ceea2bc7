//! Bakes on a thread with a renderer of its own, so that the picture goes on moving.

use super::files;
use super::news::{Mailbox, News};
use super::placed::Shown;
use super::threads::Joined;
use crate::{BakeOptions, Error, Gpu, RenderOptions, Renderer, Result, Scene, Settings};
use std::path::PathBuf;
use std::sync::Weak;

pub(super) struct Bake {
    pub gpu: Gpu,
    pub settings: Settings,
    pub shown: Shown,
    pub options: BakeOptions,
    /// The bake stops once nothing holds this.
    pub wanted: Weak<()>,
}

impl Bake {
    pub fn spawn(self, scene: Scene, mailbox: Mailbox) -> Joined {
        Joined::spawn(move || {
            let saved = self.run(Scene { settings: self.settings.clone(), ..scene }, &mailbox);
            mailbox.post(News::Baked(saved));
        })
    }

    fn run(&self, scene: Scene, mailbox: &Mailbox) -> Result<PathBuf> {
        self.options.check(&scene)?;
        let mut renderer = Renderer::new(&self.gpu, scene, RenderOptions::default())?;
        let snow = renderer.bake_with_progress(&self.options, |done| {
            let goes_on = self.wanted.strong_count() > 0 && mailbox.post(News::Baking(done));
            if goes_on { Ok(()) } else { Err(Error::Output("the bake was stopped".into())) }
        })?;
        if snow.meshes.is_empty() {
            return Err(Error::Input("there is no snow to bake".into()));
        }
        files::write_snow(&snow)
    }
}
