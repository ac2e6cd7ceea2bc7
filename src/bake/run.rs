//! Meshes chunks on all cores while the GPU makes the next ones.

use super::baked::{BakedSnow, SnowMesh};
use super::chunk::Chunk;
use super::estimate::{Estimator, MAX_BYTES, square_metres};
use super::mesh::mesh_chunk;
use super::options::BakeOptions;
use super::plan::Plan;
use crate::locks::lock;
use crate::output::Metadata;
use crate::{Error, Renderer, Result};
use glam::DVec2;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;

impl Renderer {
    /// The `natural` snow as closed meshes. It waits for the GPU, and uses all cores.
    ///
    /// A job that is too large is refused with [`Error::BakeTooLarge`].
    pub fn bake(&mut self, options: &BakeOptions) -> Result<BakedSnow> {
        self.bake_with_progress(options, |_| Ok(()))
    }

    /// As [`bake`](Self::bake). It tells `progress` the share that is done, and stops if that returns an error.
    pub fn bake_with_progress(
        &mut self,
        options: &BakeOptions,
        mut progress: impl FnMut(f64) -> Result<()>,
    ) -> Result<BakedSnow> {
        let plan = Plan::new(self.scene(), options)?;
        let (snow, _) = self.scene().settings.at(options.time);
        let metadata = Metadata::of(self.scene());
        let mut baked =
            BakedSnow { meshes: Vec::new(), origin: self.scene().origin, color: snow.color, metadata };
        let Some(area) = plan.survey else { return Ok(baked) };

        let bytes = AtomicUsize::new(0);
        let is_too_large = || bytes.load(Ordering::Relaxed) as f64 > MAX_BYTES;
        let mut done = 0.0;
        let survey = |hand_over: &dyn Fn(Chunk)| {
            self.survey_snow(area, options.detail, options.time, |chunk| {
                if is_too_large() {
                    return Err(Error::Input("the snow is too large".into()));
                }
                done += share_of(area, &chunk);
                hand_over(chunk);
                progress(done.min(1.0))
            })
        };
        let mesh = |chunk: Chunk| {
            let mesh = mesh_chunk(&chunk, options.detail, plan.cut)?;
            bytes.fetch_add(mesh.bytes(), Ordering::Relaxed);
            Some(mesh)
        };
        let meshes = mesh_on_all_cores(survey, mesh);
        if is_too_large() {
            let mut estimator = Estimator::new(self.scene(), &snow);
            estimator.correct(area, options.detail, bytes.into_inner() as f64 / done);
            return Err(estimator.refusal(area, options.detail));
        }
        baked.meshes = meshes?;
        Ok(baked)
    }
}

/// How much of `area` a chunk covers.
fn share_of(area: [DVec2; 2], chunk: &Chunk) -> f64 {
    let far_corner = chunk.corner + chunk.extent().as_dvec2();
    let covered = square_metres([area[0].max(chunk.corner), area[1].min(far_corner)]);
    if covered > 0.0 { covered / square_metres(area) } else { 0.0 }
}

/// Handing a chunk over waits for a free thread, which bounds the memory. The threads are not rayon's, since
/// `survey` may need those while these wait for it.
fn mesh_on_all_cores(
    survey: impl FnOnce(&dyn Fn(Chunk)) -> Result<()>,
    mesh: impl Fn(Chunk) -> Option<SnowMesh> + Sync,
) -> Result<Vec<SnowMesh>> {
    let (sender, receiver) = mpsc::sync_channel(1);
    // Only the workers own the receiver, so that sending cannot wait for ever if they have all panicked.
    let receiver = Arc::new(Mutex::new(receiver));
    thread::scope(|scope| {
        let mesh = &mesh;
        let spawn = |receiver: Arc<_>| {
            scope.spawn(move || {
                std::iter::from_fn(|| next_chunk(&receiver)).filter_map(mesh).collect::<Vec<_>>()
            })
        };
        let workers: Vec<_> =
            std::iter::repeat_n(receiver, rayon::current_num_threads()).map(spawn).collect();
        let surveyed = survey(&move |chunk| drop(sender.send(chunk)));

        let mut meshes = Vec::new();
        for worker in workers {
            meshes.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        meshes.sort_by(|a, b| {
            a.translation.z.total_cmp(&b.translation.z).then(a.translation.x.total_cmp(&b.translation.x))
        });
        surveyed.map(|()| meshes)
    })
}

fn next_chunk(receiver: &Mutex<Receiver<Chunk>>) -> Option<Chunk> {
    lock(receiver).recv().ok()
}
